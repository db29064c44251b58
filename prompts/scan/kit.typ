// What every layout builds on: its data, chance, fonts, handwriting and pen marks.
// Text in translucent ink (`small-print`, `stamp`, `signature`) is not checked for legibility: no answer may need it.

#let data = json(bytes(sys.inputs.data))
#let seed = int(sys.inputs.seed)

// A number from 0 to 1 that depends only on the paper's seed and the salt, which may be any value.
#let chance(salt) = {
  let state = seed + 1
  for byte in bytes(repr(salt)) { state = calc.rem(state * 131 + byte, 2147483647) }
  for _ in range(2) { state = calc.rem(state * state + 48271, 2147483647) }
  state / 2147483647
}
#let between(low, high, salt) = low + (high - low) * chance(salt)
#let pick(choices, salt) = choices.at(int(chance(salt) * choices.len()))

// Each list ends in a font that has Devanagari and the rupee sign.
#let sans = ("Arimo", "Mukta")
#let humanist = ("Lato", "Mukta")
#let narrow = ("Roboto", "Mukta")
#let serif = ("Libertinus Serif", "Mukta")
#let mono = ("IBM Plex Mono", "Mukta")

// Start a layout with `#show: sheet`, or `#show: sheet.with(font: serif, flipped: true)`.
#let sheet(body, font: sans, size: 10pt, ..page-settings) = {
  set document(date: auto)
  set page(paper: "a4", margin: (x: 15mm, y: 15mm))
  set page(..page-settings.named())
  set text(font: font, size: size, fill: luma(20), hyphenate: false, ligatures: false, number-type: "lining")
  body
}

#let page-of = context [#counter(page).display() / #counter(page).final().first()]
#let small-print(body, size: 7pt) = text(size: size, fill: rgb(50, 50, 50, 235), body)

// A writer is a number. On one paper, one writer keeps a hand and a pen.
#let ink(writer) = pick((rgb("#16278c"), rgb("#1d36a3"), rgb("#15205e"), rgb("#1c1c2b")), ("ink", writer))
#let _hand-of(writer) = pick(
  ((font: ("Kalam", "Mukta"), scale: 1.0, weight: 400), (font: ("Caveat", "Kalam", "Mukta"), scale: 1.25, weight: 500)),
  ("hand", writer),
)

// A string in handwriting. Give equal strings different salts, or they come out alike.
#let hand(words, writer: 0, size: 12pt, salt: 0, fill: auto) = {
  let style = _hand-of(writer)
  let fill = if fill == auto { ink(writer) } else { fill }
  set text(font: style.font, weight: style.weight, style: "normal", fill: fill, top-edge: 0.68 * size, bottom-edge: 0pt)
  // Kalam's 1 is a bare stroke, like its I and its slash.
  show "1": it => if style.font.first() == "Kalam" { h(-0.05em) + text(font: "Caveat", weight: 500, size: 1.25em, it) + h(0.02em) } else { it }
  show regex("[०-९]"): set text(font: "Mukta", size: 1.15em) // Kalam's १ is too like a 2.
  // Both hands cross their 7, lest it be read as 1, and take Kalam's 4 and 9, which differ more than Caveat's.
  show "7": it => if style.font.first() == "Kalam" { h(-0.09em) + text(font: "Caveat", weight: 500, size: 1.28em, it) + h(0.07em) } else { it }
  show regex("[49]"): it => if style.font.first() == "Caveat" { h(0.11em) + text(font: "Kalam", weight: 400, size: 0.84em, it) + h(-0.08em) } else { it }
  let start = chance((words, salt))
  let wobble(n) = calc.sin(start * 997 + n * n * 2.4 + n)
  let written = words.split(" ").enumerate().map(((n, word)) => {
    // Figures are written digit by digit; letters must stay together to be shaped.
    let strokes = if word.contains(regex("^[0-9.,/-]+$")) { word.clusters() } else { (word,) }
    let drawn = strokes.enumerate().map(((m, stroke)) => text(
      size: size * style.scale * (1 + 0.05 * wobble(n + 3 * m + 1)),
      baseline: 0.04 * size * wobble(n + 5 * m + 2),
      stroke,
    ))
    let placed = move(dx: 0.08 * size * (1 + wobble(13)), dy: 0.07 * size * wobble(n + 7), rotate(1.4deg * wobble(n + 11), drawn.join()))
    // At its full width, a figure that is too long for its cell runs over, which the checks see, and is never split.
    context box(width: measure(placed).width, placed)
  })
  written.join(text(size: 1.15 * size, " "))
}

#let _pen(writer, width: 0.9pt) = (paint: ink(writer), thickness: width, cap: "round", join: "round")

// A pen line of this length, from where it is placed. It takes no room.
#let pen-line(length, writer: 0, salt: 0, dy: 0pt) = place(dy: dy, curve(
  stroke: _pen(writer),
  curve.move((-2pt, between(0pt, 1.4pt, (salt, 1)))),
  curve.cubic(
    (length * 0.3, between(-1.6pt, 1.6pt, (salt, 2))),
    (length * 0.7, between(-1.6pt, 1.6pt, (salt, 3))),
    (length + 2pt, between(-1.4pt, 0pt, (salt, 4))),
  ),
))

// Content of one line, struck through twice.
#let struck(body, writer: 0, salt: 0) = context {
  let (width, height) = measure(body)
  box(width: width, {
    for (n, at) in (0.42, 0.62).enumerate() { pen-line(width, writer: writer, salt: (salt, n), dy: height * at) }
    body
  })
}

// Put it first in a row's first cell, with the length of the row.
#let cancel-row(length, writer: 0, salt: 0, dy: 0.4em) = box(pen-line(length, writer: writer, salt: salt, dy: dy - 0.7em))

// A cell (see core/papers.py) as a printer made it, or as a writer did. Corrections are by hand on both.
#let printed(cell, writer: 0, salt: 0) = if type(cell) == str { cell } else if "ditto" in cell { "-do-" } else {
  [#struck(cell.was, writer: writer, salt: salt)#h(2pt) #box(hand(cell.now, writer: writer, salt: salt))]
}
#let written(cell, writer: 0, size: 12pt, salt: 0) = {
  let write = hand.with(writer: writer, size: size, salt: salt)
  if type(cell) == str { write(cell) } else if "ditto" in cell { write("-do-") } else {
    [#struck(write(cell.was), writer: writer, salt: salt)#h(2pt) #box(write(cell.now))]
  }
}

#let tick(writer: 0, salt: 0) = box(width: 9pt, height: 8pt, place(curve(
  stroke: _pen(writer, width: 1.3pt),
  curve.move((0.5pt, between(3pt, 5pt, (salt, 1)))),
  curve.line((3.5pt, 8pt)),
  curve.quad((6pt, 2pt), (between(10pt, 13pt, (salt, 2)), between(-4pt, -1pt, (salt, 3)))),
)))
#let checkbox(ticked, writer: 0, salt: 0) = box(width: 9pt, height: 9pt, baseline: 1pt, stroke: 0.6pt, if ticked {
  tick(writer: writer, salt: salt)
})

// One box for each character. Devanagari cannot be taken apart like this.
#let comb(characters, boxes: 0, writer: 0, salt: 0, side: 15pt) = {
  let cells = characters.clusters()
  let cells = cells + ("",) * calc.max(0, boxes - cells.len())
  box(baseline: 4pt, grid(
    columns: (side,) * cells.len(), rows: side + 2pt, stroke: 0.5pt, align: center + horizon,
    ..cells.enumerate().map(((n, cell)) => hand(cell, writer: writer, salt: (salt, n))),
  ))
}

#let signature(writer: 0, salt: 0) = box(width: 75pt, height: 24pt, place(scale(
  x: between(60%, 105%, (salt, "width")), y: between(65%, 110%, (salt, "height")), skew(ax: between(-35deg, 18deg, (salt, "slant")), curve(
  stroke: _pen(writer, width: 0.8pt),
  curve.move((4pt, 19pt)),
  curve.cubic((between(14pt, 30pt, (salt, "a")), -12pt), (between(-10pt, 2pt, (salt, "b")), 0pt), (13pt, 19pt)),
  ..range(pick((1, 2, 3, 5, 7), (salt, "loops"))).map(n => {
    let x = 13pt + n * 7pt
    let top = between(-4pt, 14pt, (salt, n))
    curve.cubic((x + between(6pt, 15pt, (salt, n, 1)), top), (x - 3pt, top), (x + 7pt, 19pt - n * 0.7pt))
  }),
  curve.cubic((85pt, 10pt), (40pt, 22pt), (between(0pt, 25pt, (salt, "c")), 24pt)),
)))))

#let thumb(salt: 0) = box(width: 30pt, height: 22pt, rotate(between(-35deg, 35deg, salt), {
  let violet = rgb("#4b2e96")
  place(center + horizon, ellipse(width: 28pt, height: 19pt, fill: violet.transparentize(72%)))
  for n in range(1, 9) {
    let dash = (between(5pt, 14pt, (salt, n)), 0.8pt, 3pt, 0.6pt)
    let ridge = (paint: violet.transparentize(between(20%, 55%, (n, salt))), thickness: 0.6pt, dash: dash)
    place(center + horizon, dx: (8 - n) * 0.3pt, ellipse(width: n * 3.5pt, height: n * 2.4pt, stroke: ridge))
  }
}))

// A rubber stamp. It takes its own room, so it covers nothing unless it is `place`d.
#let stamp(..lines, colour: auto, size: 9pt, round: false, salt: 0) = {
  let colour = if colour == auto { pick((rgb("#4b2e96"), rgb("#24479e"), rgb("#6a2a8a")), ("stamp", salt)) } else { colour }
  let paint = colour.transparentize(30%)
  set text(font: narrow, weight: "bold", size: size, fill: paint)
  set par(leading: 0.4em, justify: false)
  let words = align(center + horizon, lines.pos().join(linebreak()))
  let worn = (paint: paint, thickness: size / 7, dash: (31pt, 0.7pt, 12pt, 1.2pt, 47pt, 0.5pt))
  box(rotate(between(-9deg, 7deg, ("tilt", salt)), reflow: true, if round {
    circle(radius: 4 * size, stroke: worn, inset: -0.9 * size, align(center + horizon, circle(radius: 3.6 * size, stroke: 0.5pt + paint, inset: -size / 2, words)))
  } else { box(stroke: worn, radius: 2pt, inset: size / 2, words) }))
}

// For `sheet`'s `foreground`, so that it is on every page of the paper.
#let void-stamp = context place(
  center + horizon,
  dx: between(-15%, 15%, ("void", here().page())),
  dy: between(-28%, -12%, (here().page(), "void")),
  rotate(-16deg, stamp("VOID", colour: rgb("#c01822"), size: 64pt)),
)
