// One or two of a citizen's papers, laid on a copier together.
#import "/kit.typ": *
#import "cards.typ": cards
#import "certificates.typ": certificates
#import "passbooks.typ": passbooks

#show: sheet.with(size: 11pt, margin: 10mm, fill: luma(244), ..if data.copies.len() == 1 { (width: 210mm, height: 150mm) })
#set block(spacing: 10pt)
#set par(spacing: 11pt)

#let families = (card: cards, passbook: passbooks, certificate: certificates)
#grid(columns: 1fr, rows: (1fr,) * data.copies.len(), align: center + horizon, ..data.copies.enumerate().map(((n, copy)) => move(
  dx: between(-10pt, 10pt, ("across", n)),
  rotate(between(-1.2deg, 1.2deg, ("tilt", n)), families.at(copy.family).at(copy.layout)(copy)),
)))
