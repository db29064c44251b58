// Every part in a ruled box, as Indian accounts packages and their blank stationery have it.
#import "../parts.typ": *
#show: commercial-sheet.with(font: sans)
#set block(spacing: 0pt)
#set par(spacing: 0.9em)

#grid(columns: (1fr, auto, 1fr), inset: (bottom: 8pt), align: horizon, [], text(size: 13pt, strong(data.title)), align(right, small-print(size: 8pt, emph[(Original)])))
#let fact((name, value)) = [#text(size: 9pt, name) \ #text(weight: "bold", fact-value(name, value))]
#table(columns: (44%, 56%), stroke: rule, inset: 0pt,
  table(columns: 1fr, inset: 5pt, stroke: (_, y) => if y > 0 { (top: rule) },
    [#text(size: 11pt, strong(issuer.lines.first())) \ #issuer.lines.slice(1).join(linebreak())], ..others.map(who => party(who, label: emph))),
  table(columns: (1fr, 1fr), inset: 5pt, stroke: (x, _) => (bottom: rule, left: if x > 0 { rule }), ..data.facts.map(fact)))
#goods(blank-rows: ruled(9), stroke: (_, y) => (x: rule, y: if y == 0 { rule }, top: if y < 2 { rule }))
#block(width: 100%, stroke: rule, align(right, totals(stroke: (x, y) => (left: if x == 1 { rule }, top: if is-last-total(y) { rule }))))
#block(width: 100%, stroke: rule, inset: 6pt, closing)
#block(inset: (top: 6pt), conditions)
