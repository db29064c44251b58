// What the papers of India's offices share. Every device and seal is invented.
#import "/kit.typ": *

// A plain geometric device, where real paper has an emblem.
#let device(side: 40pt, colour: luma(40)) = box(width: side, height: side, {
  let centred = place.with(center + horizon)
  centred(circle(radius: side / 2, stroke: 1.1pt + colour))
  for turn in (0deg, 45deg) { centred(rotate(turn, square(size: side * 0.6, stroke: 0.7pt + colour))) }
  centred(circle(radius: side / 7, fill: colour))
})

#let rule(weight: 0.6pt, colour: luma(30)) = block(above: 5pt, below: 5pt, line(length: 100%, stroke: weight + colour))
#let double-rule(colour: luma(30)) = block(above: 6pt, below: 8pt, stack(
  spacing: 2pt, line(length: 100%, stroke: 1.4pt + colour), line(length: 100%, stroke: 0.4pt + colour),
))
#let dotted = (thickness: 0.6pt, dash: "dotted", paint: luma(60))
#let on-dots(body, width: 1fr) = box(width: width, stroke: (bottom: dotted), outset: (bottom: 3pt), inset: (x: 4pt), body)
#let banner(body, colour, ink: white) = block(width: 100%, fill: colour, inset: 8pt, text(fill: ink, body))

#let signed(post, salt: 0, writer: 3) = box(align(center, stack(spacing: 3pt, signature(writer: writer, salt: salt), post)))

#let side-by-side(..marks) = align(right, grid(columns: marks.pos().len(), column-gutter: 12pt, align: horizon, ..marks))

#let barcode(salt: 0, height: 20pt) = box(stack(dir: ltr, ..range(44).map(n => rect(
  width: pick((0.8pt, 1.4pt, 2.4pt), (salt, n)), height: height, fill: if calc.even(n) { luma(20) }, stroke: none,
))))

#let portrait(width: 62pt) = box(width: width, height: 1.22 * width, fill: rgb("#c9d6e2"), stroke: 0.5pt, clip: true, {
  place(center + bottom, dy: 0.3 * width, ellipse(width: 0.95 * width, height: 0.75 * width, fill: rgb("#596273")))
  place(center + top, dy: 0.2 * width, ellipse(width: 0.46 * width, height: 0.58 * width, fill: rgb("#7d7470")))
})

// Backgrounds, for `sheet`.
#let punched = for at in (36%, 64%) { place(top + left, dx: 9pt, dy: at, circle(radius: 6pt, fill: luma(90))) }
#let tractor-feed = for n in range(23) {
  for (side, dx) in ((left, 8pt), (right, -8pt)) {
    place(top + side, dx: dx, dy: 18pt + n * 36pt, circle(radius: 4.5pt, fill: luma(150)))
  }
}
#let red-margin(at) = for dx in (at, at + 2.5pt) {
  place(top + left, dx: dx, line(angle: 90deg, length: 100%, stroke: 0.6pt + rgb("#d9646e")))
}
#let feint = 0.5pt + rgb("#93b4d6")

// What a browser prints at the head of a page.
#let browser-header(path) = block(width: 100%, small-print(size: 8pt)[intranet.example/#path #h(1fr) #page-of])
