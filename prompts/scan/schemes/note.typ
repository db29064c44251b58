// The interview note: particulars in printed spaces, then sentences and relatives on ruled lines.
#import "/government/stationery.typ": *

#let hindi = (
  gender: "लिंग", caste: "वर्ग", date_of_birth: "जन्म तिथि", state: "राज्य", district: "ज़िला", aadhaar_number: "आधार संख्या",
  bank_account_number: "खाता संख्या", ifsc_code: "शाखा कोड", mobile_number: "मोबाइल", name: "नाम", applied: "आवेदन तिथि", file: "पत्रावली",
)
#let particulars = (
  ..(("name", "Applicant"), ("file", "File no."), ("applied", "Application date")).map(((fact, label)) => (fact: fact, label: label, value: data.at(fact), choices: ())),
  ..data.boxes,
)
#let long = ("aadhaar_number", "bank_account_number", "ifsc_code")

#let hand = hand.with(size: 13pt)
#let entered(item, combed: false) = if item.choices != () {
  item.choices.map(choice => box[#checkbox(choice == item.value, salt: choice)#h(3pt)#choice]).join(h(8pt))
} else if combed and item.fact in long {
  let boxed(value) = comb(value.replace(" ", ""), salt: item.fact, side: 14pt)
  if type(item.value) == str { boxed(item.value) } else [#struck(boxed(item.value.was)) #h(4pt) #box(hand(item.value.now))]
} else { written(item.value, size: 13.5pt, salt: item.fact) }

// Two particulars to a row. One that is long or corrected takes a row of its own.
#let in-rows(label, value, wide: (), ..style) = {
  let is-wide(item) = item.fact in wide or type(item.value) != str
  let cells(item) = (label(item), grid.cell(colspan: if is-wide(item) { 3 } else { 1 }, value(item)))
  let half = particulars.filter(item => not is-wide(item))
  grid(
    columns: (auto, 1fr, auto, 1.25fr), align: horizon, inset: (x: 4pt, y: 7.5pt), ..style,
    ..half.chunks(2).map(pair => {
      let pair = pair.sorted(key: item => item.choices.len())
      (..pair.map(cells), ..([], []) * (2 - pair.len()))
    }).flatten(),
    ..particulars.filter(is-wide).map(cells).flatten(),
  )
}
#let both(item) = par(leading: 3pt)[#small-print(size: 8pt, hindi.at(item.fact)) \ #item.label]
#let english(item) = item.label
#let dots(item) = if item.choices == () { on-dots(entered(item), width: 100%) } else { entered(item) }

#let ruled(lines, stroke, least: 0) = grid(
  columns: 1fr, rows: (22pt,) * calc.max(lines.len(), least, 1), stroke: (bottom: stroke), align: bottom, inset: (bottom: 3.5pt, left: 3pt), ..lines,
)
#let said = data.lines.map(line => if line.cancelled { struck(hand(line.words)) } else { hand(line.words) })
#let relatives = data.relatives.enumerate(start: 1).map(((n, lines)) => lines.enumerate().map(((m, words)) => {
  if m == 0 { hand("(" + str(n) + ") " + words) } else [#h(18pt) #hand(words)]
})).flatten()
#let statement(title, stroke) = [
  #title[Further particulars of the applicant]
  #ruled(said, stroke, least: 12)
  #title[Relatives]
  #ruled(relatives, stroke, least: 4)
]
#let signatures(officer) = grid(
  columns: (1fr, auto, 1fr), align: center + bottom,
  [#scale(130%, thumb()) \ Applicant's thumb impression], stamp("WELFARE", "OFFICE", round: true, size: 7pt), signed(officer, writer: 0),
)
#let (blue, green) = (rgb("#1d4577"), rgb("#1f5a3c"))

#let layouts = (
  comb_form: (font: narrow, tint: white, body: [
    #banner([#text(14pt)[*साक्षात्कार टिप्पणी / INTERVIEW NOTE*] #h(1fr) Help desk, Form H-2], blue)
    #in-rows(english, entered.with(combed: true), wide: long)
    #statement(words => block(width: 100%, fill: rgb("#dfe8f4"), inset: 4pt, strong(words)), 0.4pt + luma(120))
    #signatures[Help desk clerk]
  ]),
  dotted_form: (font: serif, tint: rgb("#fdfbf0"), body: [
    #align(center)[#text(14pt)[*कार्यालय खण्ड विकास अधिकारी*] \ #text(12pt)[*Office of the Block Development Officer*] \ #underline[Interview note]]
    #in-rows(english, dots, wide: ("bank_account_number",))
    #statement(words => block(above: 12pt, strong(words)), dotted)
    Read over and admitted correct.
    #signatures[Extension Officer]
  ]),
  camp_sheet: (font: narrow, tint: rgb("#fdf6d8"), body: [
    #grid(columns: (46pt, 1fr, auto), align: horizon, device(side: 36pt), text(14pt)[*कल्याण शिविर / Welfare camp* \ Interview note], barcode())
    #in-rows(both, entered, wide: ("bank_account_number",), stroke: 0.6pt, inset: 4.5pt)
    #statement(words => block(above: 10pt, strong(upper(words))), 0.5pt)
    #signatures[Camp in-charge]
  ]),
  diary: (font: sans, tint: rgb("#fdfdf8"), background: red-margin(36pt), body: [
    #let name(item) = if data.hindi and item.fact != "ifsc_code" { hindi.at(item.fact) } else { item.label }
    #v(14pt)
    #align(center, hand("Interview note (home visit)", size: 16pt))
    #ruled(least: 32, (
      ..particulars.map(item => [#hand(name(item) + ":") #h(8pt) #entered(item)]), ..said, hand("Relatives:"), ..relatives,
    ), feint)
    #align(right, signature())
  ]),
  helpline: (font: mono, tint: rgb("#eef5fa"), body: [
    #text(14pt)[*WELFARE HELPLINE*] #h(1fr) CALL SHEET \ Interview note, taken by telephone
    #double-rule()
    #in-rows(english, entered, wide: ("bank_account_number",), stroke: (bottom: 0.4pt))
    #statement(words => block(above: 12pt, underline(upper(words))), 0.4pt + luma(120))
    #side-by-side(stamp("CALL CLOSED", size: 11pt), signed(writer: 0)[Operator])
  ]),
  enquiry: (font: humanist, tint: rgb("#f1f7ec"), body: block(stroke: 1.4pt + green, outset: 8pt)[
    #align(center, text(fill: green)[#device(side: 28pt, colour: green) \ #text(14pt)[*जन सुविधा केन्द्र / Citizens' Facility Centre*] \ Interview note])
    #in-rows(both, entered.with(combed: true), wide: long, stroke: (y: 0.4pt + green), inset: 3.5pt)
    #statement(words => block(above: 10pt, text(fill: green, strong(words))), 0.4pt + green)
    #signatures[Enquiry officer]
  ]),
)

#let layout = layouts.at(data.layout)
#show: sheet.with(
  font: layout.font, size: if layout.font == serif { 11pt } else { 10pt }, margin: (left: 15mm, right: 11mm, y: 10mm), fill: layout.tint,
  background: layout.at("background", default: punched), foreground: if data.void { void-stamp },
)
#set block(spacing: 7pt)
#layout.body
