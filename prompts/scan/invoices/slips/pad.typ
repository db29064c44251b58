// A leaf from the stores' pad.
#import "../parts.typ": *
#show: half-sheet.with(font: sans, background: place(top, dy: 5mm, line(length: 100%, stroke: (thickness: 0.6pt, paint: luma(150), dash: "loosely-dotted"))))
#set text(fill: accent.darken(25%))

#grid(columns: (1fr, auto), align: horizon, column-gutter: 8pt, [#text(font: serif, size: 15pt, strong(issuer.lines.first())) \ #issuer.lines.at(1)],
  box(width: 200pt, stroke: 1pt + accent, inset: 5pt, align(center, text(size: 11pt, strong(upper(data.title))))))
#dotted-facts()
#goods(blank-rows: ruled(6), stroke: 0.45pt + accent.lighten(40%))
#closing
