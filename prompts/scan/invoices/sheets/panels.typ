// Rounded panels with filled captions, as on pre-printed American business forms.
#import "../parts.typ": *
#show: commercial-sheet.with(font: narrow, size: 10.5pt)
#let panel(caption, body) = block(width: 100%, stroke: 0.7pt + accent, radius: 4pt, clip: true, {
  block(width: 100%, fill: accent, inset: 4pt, below: 0pt, text(fill: white, strong(upper(caption))))
  block(inset: 6pt, above: 0pt, body)
})

#grid(columns: (1fr, auto), align: horizon,
  [#text(font: humanist, size: 16pt, weight: "black", style: "italic", issuer.lines.first()) \ #issuer.lines.slice(1).join(" – ")], logo())
#grid(columns: (40%, 1fr), column-gutter: 10pt,
  others.map(who => panel(who.role, who.lines.enumerate().map(((n, line)) => entry(line, salt: n, typed: n > 1)).join(linebreak()))).join(),
  panel(data.title, dotted-facts(across: 1)))
#block(stroke: 0.7pt + accent, radius: 4pt, clip: true, goods(
  head: it => text(fill: white, strong(it)), blank-rows: ruled(8), inset: (x: 4pt, y: 4pt),
  fill: (_, y) => if y == 0 { accent }, stroke: (x, _) => if x > 0 { (left: 0.45pt + accent.lighten(30%)) },
))
#align(right, totals(fill: (x, _) => if x == 1 { accent.lighten(92%) }, stroke: (x, _) => if x == 1 { 0.45pt + accent.lighten(30%) }))
#closing
