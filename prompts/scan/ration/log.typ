// The dealer's log, as a table. Each row is `lines` lines high, and a leaf has 31 lines.
#import "looks.typ": *

#let book = plain + (by-hand: true, font: narrow, size: 9.5pt)
#let (maroon, green) = (rgb("#8a2432"), rgb("#2d6a4a"))
#let look = (printouts + (
  register: book + (stroke: 0.4pt + luma(130), tint: rgb("#fdfbf0"), background: punched, head: title => book-head(title, "दैनिक बिक्री पंजी", luma(30))),
  tick_sheet: book + (stroke: 0.4pt + navy.lighten(40%), shade: rgb("#e3ebf5"), head: title => book-head(title, "वितरण पत्रक", navy)),
  ledger: book + (font: serif, size: 10pt, stroke: (x, y) => (x: 0.7pt + maroon, y: if y == 0 { 1.2pt + maroon } else { feint }), tint: rgb("#eef4e2"), head: title => book-head(title, "रोज़नामचा", maroon)),
  day_book: book + (stroke: (x: none, y: feint), tint: rgb("#fdfdf8"), background: red-margin(57pt), head: title => pad(left: 34pt)[
    #align(right, box(stroke: 0.6pt + rgb("#d9646e"), radius: 4pt, inset: 6pt)[Date #on-dots(hand(data.day), width: 85pt)])
    #hand(if data.hindi { "दैनिक बिक्री, दुकान " } else { "Day book, FPS " } + shop.number + ", " + shop.village, size: 15pt)
  ]),
)).at(data.layout)
#show: sheet.with(font: look.font, size: look.size, margin: (x: 11mm, top: 9mm, bottom: 7mm), background: look.background, fill: look.tint)
#set par(spacing: 9pt)
#set block(spacing: 6pt)

#let pitch = if look.by-hand { 21pt } else { 20pt }
#let free-hand = data.layout == "day_book"
#let ticks = data.layout == "tick_sheet"
#let enter(cell, salt) = if look.by-hand { written(cell, size: 12.5pt, salt: salt) } else { printed(cell, salt: salt) }
#let caption(english, hindi) = if free-hand { hand(if data.hindi { hindi } else { english }, size: 11pt) } else {
  par(leading: 3.5pt, strong(if look.by-hand [#hindi \ #english] else { english }))
}

#let wordy-schemes = data.leaves.flatten().any(row => row.at("category", default: "").len() > 3)
#let columns = (
  number: ("No.", "क्र.", 27pt),
  ..if not look.by-hand { (time: ("Time", "", 38pt)) },
  name: ("Name", "नाम", 1fr),
  aadhaar: ("Aadhaar no.", "आधार संख्या", if look.by-hand { 112pt } else { 106pt }),
  category: ("Scheme", "योजना", if wordy-schemes { 70pt } else { 46pt }),
  members: ("Units", "यूनिट", 35pt),
  ..if data.weighed { (kg: ("Kg", "किलो", 34pt)) },
  method: ("Verified by", "सत्यापन", if ticks { 146pt } else { 74pt }),
  ..if data.layout in ("register", "ledger") { (sign: ("Signature", "हस्ताक्षर", 56pt)) },
)
#let lead = if look.by-hand { ("number",) } else { ("number", "time") }
#let rest = columns.len() - lead.len()

#let claim-cell(row, key) = {
  let salt = (row.number, key)
  if key == "sign" {
    let mark = if chance(salt) < 0.45 { scale(80%, thumb(salt: salt)) } else { scale(62%, signature(writer: row.number, salt: salt)) }
    if not row.cancelled { place(center + horizon, mark) }
  } else if key == "method" and ticks {
    let choices = (fingerprint: "FP", iris: "Iris", otp: "OTP", manual: "Manual")
    choices.pairs().map(((method, word)) => [#checkbox(method == row.ticked, salt: salt)#h(2pt)#word]).join(h(1fr))
  } else if key == "name" and look.by-hand and row.name.clusters().len() > 14 {
    hand(row.name, size: 10.5pt, salt: salt)
  } else if type(row.at(key)) == dictionary and "was" in row.at(key) {
    stack(spacing: 8pt, hand(row.at(key).now, size: 12.5pt), struck(enter(row.at(key).was, salt)))
  } else {
    if row.cancelled and key == "number" { cancel-row(515pt) }
    enter(row.at(key), salt)
  }
}

// A row's cells, and the heights of the table's rows that they fill. A remark goes under its claim.
#let set-out(row) = if "note" in row {
  let note = table.cell(colspan: rest, par(leading: 9pt, enter(row.note, row.number)))
  (cells: (..lead.map(key => enter(row.at(key), key)), note), heights: (row.lines * pitch,))
} else if row.remark == "" {
  (cells: columns.keys().map(key => claim-cell(row, key)), heights: (row.lines * pitch,))
} else {
  let cells = columns.keys().map(key => if key in lead {
    table.cell(rowspan: 2, claim-cell(row, key))
  } else { table.cell(stroke: (bottom: none), claim-cell(row, key)) })
  let remark = table.cell(colspan: rest, stroke: (top: none), [#h(10pt) #enter("(" + row.remark + ")", row.number)])
  (cells: (..cells, remark), heights: ((row.lines - 1) * pitch, pitch))
}

#for (n, leaf) in data.leaves.enumerate() {
  pagebreak(weak: true)
  (look.head)("Daily sale register (wheat)")
  block(above: 11pt, below: 8pt, inset: (left: if free-hand { 34pt } else { 0pt }), {
    let words = if n == 0 { "Opening balance of wheat, kg:" } else { "Continued" }
    if free-hand { hand(words) } else { strong(words) }
    if n == 0 [ #h(6pt) #enter(data.opening, "opening")]
    h(1fr)
    if free-hand { hand("p. " + str(n + 1)) } else { leaf-number(n) }
  })
  let rows = leaf.map(set-out)
  let unused = if look.by-hand { 31 - leaf.map(row => row.lines).sum() } else { 0 }
  table(
    columns: columns.values().map(column => column.last()),
    rows: (if look.by-hand { 27pt } else { pitch }, ..rows.map(row => row.heights).flatten(), ..(pitch,) * unused),
    stroke: look.stroke, inset: (x: 3pt, y: 0pt), align: horizon, fill: (x, y) => if y == 0 { look.shade },
    ..columns.values().map(column => caption(column.at(0), column.at(1))),
    ..rows.map(row => row.cells).flatten(),
  )
  if n + 1 == data.leaves.len() {
    place(dy: 3pt, grid( // Placed, so that it never starts a page of its own.
      columns: (1fr, auto), align: horizon, inset: (left: if free-hand { 34pt } else { 0pt }),
      par(leading: 8pt, enter(data.totals, "totals")), dealer-signs,
    ))
  }
}
