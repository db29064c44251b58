// A notice from the board, with the holes of its pins.
#import "parts.typ": *
#show: notice-sheet.with(font: narrow, size: 14pt, margin: 18mm, fill: rgb("#fffbdc"), background: {
  place(center + horizon, rect(width: 92%, height: 86%, stroke: 1.6pt))
  for side in (-1, 1) { place(center + top, dx: side * 44%, dy: 3mm, circle(radius: 1.2pt, fill: luma(90))) }
})

#align(center)[#text(size: 26pt)[*NOTICE TO ALL DESKS*] \ Circular #data.number]
#data.scope
#list(..data.changes.map(strong))
#v(1fr)
#grid(columns: (1fr, auto), align: bottom, text(size: 11pt)[Posted #data.dated. Do not remove from the board.], stamp("BY ORDER", size: 12pt))
