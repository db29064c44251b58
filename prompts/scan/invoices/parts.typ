// The parts that the layouts of sheets/ and slips/ arrange. Their data comes from tasks/invoices/papers.py.
#import "/kit.typ": *

#let issuer = data.parties.first()
#let others = data.parties.slice(1)
#let of-house(choices) = choices.at(calc.rem(data.house, choices.len()))
#let accent = of-house((rgb("#17457a"), rgb("#8a1f24"), rgb("#1d5c45"), rgb("#35394a"), rgb("#0f5e73"), rgb("#6d3b12"), rgb("#4a2c6e")))
#let rule = 0.45pt + luma(120)
#let word(en, de, fr) = (de: de, fr: fr).at(data.language, default: en)

// A short document is spread out, as a printer would spread it; a long or wide one is set close.
#let lines-beside-rows = data.totals.len() + 2 * data.notes.len() + data.facts.len()
#let is-short = data.rows.len() + lines-beside-rows < 22
#let is-wide = data.head.len() > 8
#let is-slip = data.kind == "slip"
#let air = if is-short and not is-slip { 2.5pt } else { 0pt }

#let logo(size: 34pt, fill: accent, letters: white) = {
  let initials = issuer.lines.first().split(" ").slice(0, 2).map(name => name.first()).join()
  let mark = align(center + horizon, text(font: serif, weight: "bold", size: size * 0.46, fill: letters.transparentize(1%), initials))
  box(width: size, height: size, fill: fill, radius: of-house((0pt, size / 2, size / 5, (top-left: size / 2, bottom-right: size / 2))), mark)
}

#let commercial-sheet(body, size: 9.5pt, ..settings) = sheet(
  size: size + if is-wide { 0pt } else { 0.6pt },
  margin: (x: 13mm, top: 13mm, bottom: 17mm),
  footer: text(size: 9pt, fill: luma(70))[#data.running-head #h(1fr) #page-of],
  foreground: if data.void { void-stamp },
  ..settings,
  { set par(spacing: 1.2em + 3 * air); body },
)
#let has-boxes = data.rows.any(row => type(row.cells.last()) == dictionary and "choices" in row.cells.last())
#let slip-height = calc.max(148mm, 92mm + data.rows.len() * if has-boxes { 13mm } else { 9mm })
#let half-sheet = commercial-sheet.with(width: 210mm, height: slip-height, margin: (x: 12mm, top: 10mm, bottom: 14mm))

// What a form's writer filled in, or its printer printed. A second person makes the corrections on a printed one.
#let entry(cell, salt: 0, stacked: false, typed: false) = {
  let plain(words) = if data.by-hand and not typed { hand(words, size: if is-wide { 11.5pt } else { 12.5pt }, salt: salt) } else { words }
  if type(cell) == str { plain(cell) } else if "ditto" in cell { plain("-do-") } else if "choices" in cell {
    let boxes = cell.choices.enumerate().map(((n, choice)) => box[#checkbox(n == cell.ticked, salt: salt) #h(2pt) #choice])
    boxes.join(if stacked { linebreak() } else { h(9pt) })
  } else {
    let writer = if data.by-hand { 0 } else { 1 }
    let was = struck(plain(cell.was), writer: writer, salt: salt)
    let now = box(hand(cell.now, writer: writer, size: 13pt, salt: salt))
    if "before" in cell [#plain(cell.before) #h(2pt) #was #h(2pt) #now #plain(cell.after)] else if stacked {
      box(grid(row-gutter: 3pt, now, was))
    } else [#was #h(4pt) #now]
  }
}

#let party(who, label: strong, typed: false) = [
  #label(who.role) \
  #who.lines.enumerate().map(((n, line)) => entry(line, salt: n, typed: typed or n > 1)).join(linebreak())
]
#let parties(list, gutter: 12pt, ..style) = grid(columns: (1fr,) * list.len(), column-gutter: gutter, ..list.map(who => party(who, ..style)))

// A number with a letter O or I among its digits is stamped, in a type that tells them from 0 and 1.
// The order of day and month is part of the stationery.
#let fact-value(name, value) = if type(value) == str and value.contains(regex("[OI][0-9]|[0-9][OI]")) {
  text(font: mono, value)
} else { entry(value, salt: name, typed: type(value) == str and "MM" in value) }
#let facts(label: it => it, across: 1, ..style) = grid(
  columns: (auto, if across > 1 { 1fr } else { auto }) * across,
  column-gutter: 8pt,
  row-gutter: 6pt + air / 2,
  align: left + bottom,
  ..style,
  ..data.facts.map(((name, value)) => (label(name), fact-value(name, value))).flatten(),
)
#let dotted-facts(across: 2) = facts(
  across: across,
  inset: (bottom: 2.5pt),
  stroke: (x, _) => if calc.odd(x) { (bottom: (thickness: 0.6pt, dash: "dotted", paint: luma(90))) },
)

#let goods(head: strong, blank-rows: 0, inset: (x: 3.5pt, y: 4.5pt), ..style) = layout(room => {
  let crowded = data.head.len() > 7
  let heading(name) = if crowded { text(font: narrow, name.replace(" ", "\n", count: 1)) } else { name }
  let body-row((n, row)) = row.cells.enumerate().map(((column, cell)) => {
    let filled = entry(cell, salt: (n, column), stacked: true, typed: row.typed)
    if column == 0 and row.cancelled { cancel-row(room.width - 12pt, writer: if data.by-hand { 0 } else { 1 }, salt: n) }
    filled
  })
  set par(leading: 0.5em)
  table(
    columns: range(data.head.len()).map(column => if column == 2 { 1fr } else { auto }),
    align: (column, _) => horizon + if data.figures.at(column) { right } else { left },
    inset: (x: inset.x + if is-wide { 0.5pt } else { 3.5pt }, y: inset.y + air),
    ..style,
    table.header(..data.head.map(name => head(heading(name)))),
    ..data.rows.enumerate().map(body-row).flatten(),
    ..(v(8pt),) * (blank-rows * data.head.len()),
  )
})
#let ruled(n) = calc.max(0, calc.min(n + if air > 0pt { 3 } else { 0 }, 23 - lines-beside-rows) - data.rows.len())

#let totals(last: strong, ..style) = block(breakable: false, table(
  columns: 2,
  align: (left + horizon, right + horizon),
  inset: (x: 7pt, y: 3.5pt + air / 2),
  stroke: none,
  ..style,
  ..data.totals.enumerate().map(((n, (name, value))) => {
    let stress(applies, body) = if applies and n == data.totals.len() - 1 { last(body) } else { body }
    let is-print = type(value) == str and not data.by-hand
    (stress(true, entry(name, salt: n, typed: true)), stress(is-print, entry(value, salt: n)))
  }).flatten(),
))
#let is-last-total(y) = y == data.totals.len() - 1

#let notes = data.notes.map(par).join()

#let office-stamp = if data.stamped {
  stamp(pick((word("RECEIVED", "EINGEGANGEN", "REÇU"), word("ENTERED", "GEBUCHT", "SAISI")), "stamp"), text(size: 8pt, word("Accounts Dept.", "Buchhaltung", "Comptabilité")), size: 13pt)
}
#let signed = align(center)[
  #signature(writer: 2, salt: "signed") \
  #small-print(size: 8pt, word("Authorised signatory", "Unterschrift", "Signature autorisée"))
]
#let closing = {
  let marks = grid(columns: 2, column-gutter: 14pt, align: (horizon, bottom), office-stamp, signed)
  // Beside long notes they take no height, so that they never get a page to themselves.
  grid(columns: (1fr, 185pt), column-gutter: 8pt, notes, if data.notes.len() > 2 { place(right, marks) } else { align(right, marks) })
}

#let conditions = small-print(word(
  "Our general conditions of business apply, and a copy will be sent on request. Queries should be raised in writing with the accounts office. Please keep this document for your records.",
  "Es gelten unsere Allgemeinen Geschäftsbedingungen, die wir auf Wunsch zusenden. Rückfragen richten Sie bitte schriftlich an unsere Buchhaltung. Bitte bewahren Sie diesen Beleg auf.",
  "Nos conditions générales s'appliquent et sont envoyées sur simple demande. Toute réclamation est à adresser par écrit au service comptable. Document à conserver.",
))

#let holes(..places) = for y in places.pos() {
  place(left + top, dx: 3.5mm, dy: y - 2.5mm, circle(radius: 2.5mm, fill: luma(205), stroke: 0.5pt + luma(150)))
}
#let tractor-feed = context for side in (left, right) {
  let inward = if side == left { 1 } else { -1 }
  place(side + top, dx: inward * 9mm, line(angle: 90deg, length: 100%, stroke: (thickness: 0.4pt, paint: luma(175), dash: "dotted")))
  for n in range(int(page.height / 12.7mm)) { place(side + top, dx: inward * 3mm, dy: 5mm + n * 12.7mm, circle(radius: 1.8mm, fill: luma(200))) }
}
