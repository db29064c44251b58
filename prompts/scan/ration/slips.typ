// The dealer's log, as counterfoils and chits pasted in order, 21 to a sheet.
#import "looks.typ": *
#show: sheet.with(font: narrow, size: 9.2pt, margin: (x: 8mm, top: 8mm, bottom: 6mm), fill: rgb("#e9e1cd"))
#set block(spacing: 6pt)

#let write(cell, row, size: 12pt) = written(cell, size: size, salt: row.number)
#let counterfoil(row) = {
  if row.cancelled { for n in range(4) { pen-line(165pt, salt: n, dy: 22pt + n * 18.2pt) } }
  let miscopied = type(row.aadhaar) != str
  stack(
    spacing: if miscopied and row.remark != "" { 4pt } else if miscopied or row.remark != "" { 7pt } else { 10pt },
    text(fill: rgb("#8a2432"))[*WHEAT ISSUE SLIP* #h(1fr) Entry #on-dots(write(row.number, row), width: 30pt)],
    [Name #on-dots(write(row.name, row))],
    ..if miscopied { (pad(left: 38pt, write(row.aadhaar.now, row)),) },
    [Aadhaar #on-dots(if miscopied { struck(write(row.aadhaar.was, row)) } else { write(row.aadhaar, row) })],
    [Card #on-dots(write(row.category, row)) Units #on-dots(write(row.members, row), width: 26pt)],
    [Kg #on-dots(write(row.kg, row), width: 40pt) Verified by #on-dots(write(row.method, row))],
    par(leading: 3.5pt, write(row.remark, row, size: 10.5pt)),
  )
}
#let chit(row) = par(leading: 7.5pt)[#write("Entry " + row.number + ":", row) #write(row.note, row)]

#for (n, leaf) in data.leaves.enumerate() {
  pagebreak(weak: true)
  [#hand("Counterfoils, FPS " + shop.number + ", " + shop.village + ", " + data.day, size: 13pt) #h(1fr) #hand("p. " + str(n + 1))]
  if n == 0 { block(above: 10pt)[#hand("Opening balance of wheat, kg:") #h(6pt) #written(data.opening)] }
  grid(columns: (1fr,) * 3, gutter: 4pt, ..leaf.map(row => rotate(between(-0.9deg, 0.9deg, row.time), block(
    width: 100%, height: 101pt, inset: (x: 5pt, y: 4pt), fill: if "note" in row { white } else { rgb("#fdf0f0") },
    stroke: (rest: 0.4pt + luma(150), right: dotted), if "note" in row { chit(row) } else { counterfoil(row) },
  ))))
  if n + 1 == data.leaves.len() { place(dy: 9pt, hand(data.totals, size: 11pt)) }
}
