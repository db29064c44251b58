// A letter for a window envelope, with its fold marks.
#import "../parts.typ": *
#show: commercial-sheet.with(font: serif, size: 10.5pt, margin: (left: 18mm, right: 12mm, top: 12mm, bottom: 17mm), background: for y in (105mm, 148.5mm, 210mm) {
  place(left + top, dx: 3mm, dy: y, line(length: 4mm, stroke: rule))
})

#align(right)[#text(size: 18pt, fill: accent, tracking: 0.4pt, issuer.lines.first()) \ #issuer.lines.slice(1).join("  |  ")]
#v(6pt)
#grid(columns: (1fr, auto), column-gutter: 14pt,
  [#small-print(underline(issuer.lines.slice(0, 2).join(" · "))) #others.map(who => block(party(who, label: emph))).join()], facts())
#text(size: 15pt, strong(data.title))
#v(-4pt)
#goods(inset: (x: 3pt, y: 3.5pt), stroke: (_, y) => if y == 0 { (y: 0.7pt) })
#block(above: 3pt, width: 100%, stroke: (top: 0.7pt), align(right, totals(stroke: (x, y) => if is-last-total(y) and x == 1 { (top: 0.5pt, bottom: 1.2pt) })))
#closing
#place(bottom, float: true, clearance: 4pt, block(stroke: (top: rule), inset: (top: 4pt), conditions))
