// A leaf from a jobbing printer's book, in one colour of ink.
#import "../parts.typ": *
#show: commercial-sheet.with(font: sans, background: {
  place(left + top, dx: 6mm, line(angle: 90deg, length: 100%, stroke: (thickness: 0.6pt, paint: luma(150), dash: "loosely-dotted")))
  place(center + top, dy: 9mm, rect(width: 192mm, height: 273mm, radius: 5pt, stroke: 1.1pt + accent))
})
#set text(fill: accent.darken(25%))

#align(center)[
  #box(fill: accent, radius: 8pt, inset: (x: 12pt, y: 4pt), text(fill: white, size: 10.5pt, strong(upper(data.title)))) \
  #v(1pt)
  #text(font: serif, size: 22pt, strong(issuer.lines.first())) \
  #issuer.lines.slice(1).join("  •  ")
]
#line(length: 100%, stroke: 1pt + accent)
#dotted-facts()
#parties(others)
#goods(blank-rows: ruled(11), stroke: 0.45pt + accent.lighten(40%), fill: (_, y) => if y == 0 { accent.lighten(90%) })
#block(above: 0pt, width: 100%, align(right, totals(stroke: 0.45pt + accent.lighten(40%), inset: (x: 6pt, y: 4.5pt))))
#closing
