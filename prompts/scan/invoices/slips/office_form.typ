// An in-house form with a boxed heading and a row for initials.
#import "../parts.typ": *
#show: half-sheet.with(font: narrow, size: 10.5pt)

#table(columns: (auto, 1fr, auto), stroke: rule, align: center + horizon, logo(size: 26pt, fill: luma(60)),
  [#issuer.lines.first() \ #text(size: 13pt, strong(data.title))], small-print(word("Form", "Formblatt", "Formulaire") + " F-" + str(calc.rem(data.house, 80) + 11)))
#dotted-facts()
#goods(blank-rows: ruled(5), stroke: rule, fill: (_, y) => if y == 0 { luma(232) })
#grid(columns: (auto, 1fr) * 2, align: bottom, column-gutter: 6pt,
  small-print(size: 9pt, word("Entered by", "Erfasst", "Saisi par")), signature(salt: 1), small-print(size: 9pt, word("Checked by", "Geprüft", "Vérifié par")), signature(writer: 2, salt: 2))
