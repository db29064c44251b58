// How the roll and the log look when a machine prints them. `head` takes the paper's title.
#import "/government/stationery.typ": *

#let shop = data.shop
#let address = [#shop.village, Distt. #shop.district, #shop.state]
#let dashes = (thickness: 0.6pt, dash: (4pt, 2pt))
#let navy = rgb("#1d4577")

#let plain = (font: sans, size: 10pt, stroke: 0.4pt + luma(120), shade: none, background: none, by-hand: false, tint: white)
#let printouts = (
  epos: plain + (font: mono, size: 9.5pt, stroke: (x, y) => if y == 0 { (y: dashes) }, head: title => [
    #align(center)[#text(13pt)[*\*\*\* ePoS #upper(title) \*\*\**] \ PUBLIC DISTRIBUTION SYSTEM]
    FPS ID: #shop.number #h(1fr) DEALER: #upper(shop.dealer) #h(1fr) DATE: #data.day
  ]),
  portal: plain + (stroke: (x: none, y: 0.5pt + luma(170)), shade: rgb("#d9e5f3"), head: title => [
    #browser-header("epds/reports")
    #banner([#text(13pt)[*ePDS*] #h(8pt) Reports › #title #h(1fr) Dealer: #shop.dealer], navy)
    *FPS* #shop.number, #address #h(1fr) *Date* #data.day
  ]),
  annexure: plain + (font: serif, size: 12pt, background: punched, head: title => [
    #align(right, underline[Annexure to the inspection report])
    #align(center)[#text(13pt)[*#title: true copy*] \ Fair Price Shop No. #shop.number, #address]
    Licensee: #shop.dealer #h(1fr) Date: #data.day
  ]),
  spreadsheet: plain + (font: humanist, stroke: 0.4pt + luma(140), shade: rgb("#e0ecd5"), head: title => [
    #small-print(size: 8pt)[fps\_#shop.number;.xlsx #h(1fr) Sheet1]
    #table(
      columns: (auto, 1fr, auto, auto), stroke: 0.4pt + luma(140), inset: 4pt,
      table.cell(colspan: 4, fill: rgb("#fff2b8"), align: center, text(12pt)[*#upper(title)*]),
      [*FPS #shop.number*], address, shop.dealer, [*Date* #data.day],
    )
  ]),
  dot_matrix: plain + (font: mono, size: 9.5pt, stroke: (x, y) => (x: dashes) + if y == 0 { (y: dashes) }, background: tractor-feed, tint: rgb("#f3f7ee"), head: title => [
    #upper[District supply office, #shop.district] #h(1fr) REPORT PDS-07 \
    #text(13pt, tracking: 2pt, upper(title)) \
    SHOP #shop.number #upper(shop.village) #h(1fr) #upper(shop.dealer) #h(1fr) DATE #data.day
  ]),
)

#let shop-stamp = stamp("FAIR PRICE SHOP", "No. " + shop.number, size: 8pt)
#let dealer-signs = side-by-side(shop-stamp, signature())
#let leaf-number(n) = [Sheet #(n + 1) of #data.leaves.len()]

// The head of a printed book that the dealer fills in.
#let book-head(title, hindi, colour) = [
  #grid(
    columns: (40pt, 1fr, 40pt), align: center + horizon, device(side: 30pt, colour: colour),
    text(fill: colour)[#text(14pt)[*#hindi / #title*] \ सार्वजनिक वितरण प्रणाली / Public Distribution System], [],
  )
  FPS No. #on-dots(hand(shop.number), width: 65pt) Village #on-dots(hand(shop.village))
  Dealer #on-dots(hand(shop.dealer), width: 125pt) Date #on-dots(hand(data.day), width: 80pt)
]
