// What the layouts of an office's circular share.
#import "/kit.typ": *

#let notice-sheet = sheet.with(width: 210mm, height: 125mm, size: 11pt, margin: (x: 20mm, y: 12mm))
#let heads(..rows) = grid(columns: 2, column-gutter: 14pt, row-gutter: 7pt, ..rows.pos().map(((name, value)) => (strong(name), value)).flatten())
#let signed(post) = align(right, box(align(center)[#signature() \ #post]))
