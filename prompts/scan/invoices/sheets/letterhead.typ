// A firm's letterhead, with a shaded table.
#import "../parts.typ": *
#show: commercial-sheet.with(font: sans)

#grid(columns: (auto, 1fr, auto), column-gutter: 10pt, align: horizon, logo(size: 40pt),
  [#text(size: 15pt, weight: "bold", fill: accent, issuer.lines.first()) \ #issuer.lines.slice(1, -1).join(", ") \ #issuer.lines.last()],
  box(width: 150pt, align(right, text(size: 17pt, fill: luma(70), upper(data.title)))))
#line(length: 100%, stroke: 1.4pt + accent)
#grid(columns: (1fr, auto), column-gutter: 16pt,
  others.map(who => block(below: 11pt, party(who, label: it => text(fill: accent, strong(it))))).join(),
  block(fill: luma(244), inset: 8pt, facts(label: strong)))
#goods(stroke: (_, y) => (bottom: if y == 0 { 0.8pt + accent } else { 0.4pt + luma(200) }), fill: (_, y) => if y == 0 { accent.lighten(88%) })
#align(right, totals(stroke: (_, y) => if is-last-total(y) { (top: 0.8pt + accent) }, fill: (_, y) => if is-last-total(y) { accent.lighten(88%) }))
#closing
#place(bottom, float: true, clearance: 4pt, conditions)
