// The shop's roll of households.
#import "looks.typ": *

#let look = (printouts + (
  office: plain + (font: narrow, size: 10.5pt, shade: luma(228), background: punched, head: title => [
    #grid(columns: (46pt, 1fr), align: horizon, device(side: 36pt), [
      #text(13pt)[*जिला पूर्ति कार्यालय / District Supply Office, #shop.district*] \
      *#title*, Fair Price Shop #shop.number, #shop.village #h(1fr) As on #data.day
    ])
    #double-rule()
  ]),
  register: plain + (by-hand: true, stroke: 0.4pt + rgb("#6f9f85"), tint: rgb("#fbfaee"), head: title => book-head(title, "कार्डधारक सूची", rgb("#2d6a4a"))),
)).at(data.layout)
#show: sheet.with(font: look.font, size: look.size, margin: (x: 13mm, top: 10mm, bottom: 8mm), background: look.background, fill: look.tint)
#set par(spacing: 9pt)
#set block(spacing: 6pt)

#let any-drawn = data.leaves.flatten().any(row => row.drawn != "")
#let columns = (
  card: ("Ration card no.", 94pt), name: ("Head of household", 1fr), aadhaar: ("Aadhaar no.", 118pt),
  category: ("Scheme", 50pt), members: ("Units", 50pt),
) + if any-drawn { (drawn: ("Drawn this month (kg)", 72pt)) }
#let roomy(leaf) = leaf.len() <= 30
#let rows(leaf) = (if roomy(leaf) { 20pt } else { 15.4pt },) * if look.by-hand and roomy(leaf) { 30 } else { leaf.len() }

#for (n, leaf) in data.leaves.enumerate() {
  pagebreak(weak: true)
  (look.head)("Roll of cardholders")
  table(
    columns: columns.values().map(column => column.last()), rows: (26pt, ..rows(leaf)),
    stroke: look.stroke, inset: (x: 4pt, y: 0pt), align: horizon, fill: (x, y) => if y == 0 { look.shade },
    ..columns.values().map(column => par(leading: 3pt, strong(column.first()))),
    ..leaf.map(row => columns.keys().map(key => {
      if row.cancelled and key == "card" { cancel-row(500pt, writer: 1) }
      if look.by-hand { written(row.at(key), size: 12.5pt, salt: row.card) } else { printed(row.at(key), salt: row.card) }
    })).flatten(),
  )
  [#leaf-number(n) #h(1fr) Checked, Supply Inspector]
  if roomy(leaf) and not look.by-hand { side-by-side(stamp("SUPPLY", "OFFICE", round: true, size: 8pt), signature(writer: 2)) }
}
