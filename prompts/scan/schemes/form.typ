// A scheme's blank application form. Its fields bear the names that the answer must use.
#import "/government/stationery.typ": *

#let scheme = [#data.scheme (#data.title)]
#let each(row) = data.boxes.enumerate(start: 1).map(((n, (name, hint))) => row(n, strong(name), hint)).flatten()
#let photo = box(width: 66pt, height: 78pt, stroke: 0.6pt, inset: 4pt, align(center + horizon, small-print(size: 8pt)[Affix a recent photograph]))
#let field(height: 20pt, ..style) = box(width: 100%, height: height, stroke: 0.6pt + luma(90), ..style)
#let declaration = [
  I declare that the particulars above are true to the best of my knowledge.
  #v(16pt)
  #small-print(size: 9pt)[Place and date #h(1fr) Signature or thumb impression of the applicant]
]
#let office-use = block(width: 100%, stroke: (top: (dash: "dashed")), inset: (top: 8pt), small-print(size: 9pt)[*For office use only.* Received on #on-dots[] Serial no. #on-dots[] Initials #on-dots[]])

#let layouts = (
  combs: (font: sans, body: [
    #grid(columns: (56pt, 1fr, auto), align: horizon, device(side: 46pt), [#text(15pt)[*आवेदन पत्र / APPLICATION FORM*] \ *#scheme* \ #small-print(size: 9pt)[Write one character in each box.]], photo)
    #rule(weight: 1.5pt)
    #grid(columns: (22pt, 1fr, auto), row-gutter: 11pt, align: horizon, ..each((n, name, hint) => ([#n.], par(leading: 4pt)[#name \ #hint], grid(columns: (14pt,) * 18, rows: 18pt, stroke: 0.5pt))))
    #declaration
    #office-use
  ]),
  table: (font: serif, body: [
    #align(center)[#text(14pt)[*FORM A*] \ #emph[(See the rules of the scheme)] \ *Application under #scheme*]
    #table(columns: (30pt, auto, 1fr, 1fr), stroke: 0.5pt, inset: (x: 6pt, y: 9pt), [*No.*], [*Field*], [*Format*], [*To be filled in*], ..each((n, name, hint) => ([#n], name, hint, [])))
    #declaration
    #office-use
  ]),
  blanks: (font: serif, body: [
    #grid(columns: (1fr, auto), [To \ The Sanctioning Officer, \ Welfare Office. \ \ *Subject: Application under #scheme*], photo)
    Sir / Madam, \ I beg to apply under the above scheme. My particulars are as follows.
    #stack(spacing: 20pt, ..each((n, name, hint) => [#n. #name (#hint) #on-dots[]]))
    #v(8pt)
    #declaration
  ]),
  portal: (font: sans, body: [
    #browser-header("apply/new")
    #banner([#text(14pt)[*e-Welfare*] #h(14pt) Apply online › #scheme], rgb("#1d4577"))
    #grid(columns: (190pt, 1fr), row-gutter: 12pt, align: horizon, ..each((n, name, hint) => (name, field(height: auto, radius: 3pt, inset: 7pt, text(fill: luma(70), hint)))))
    #v(8pt)
    #align(right, ("Save draft", "Submit").map(word => box(fill: luma(225), stroke: 0.5pt, radius: 3pt, inset: 8pt, word)).join(h(10pt)))
  ]),
  checklist: (font: mono, body: [
    #align(center)[#text(13pt)[*DATA ENTRY SHEET*] \ #scheme]
    #double-rule()
    #table(columns: (24pt, auto, 1fr, 110pt), stroke: (rest: none, bottom: dotted), inset: (x: 4pt, y: 11pt), ..each((n, name, hint) => (checkbox(false), name, hint, [])))
    Tick each item when it is entered. No fee is payable.
    #office-use
  ]),
  two_columns: (font: humanist, body: [
    #banner(grid(columns: (50pt, 1fr), align: horizon, device(colour: white), [#text(16pt)[*Enrolment form / नामांकन प्रपत्र*] \ #scheme]), rgb("#8a3b12"))
    #grid(columns: (1fr, 1fr), gutter: 14pt, align: bottom, ..each((n, name, hint) => stack(spacing: 5pt, [#n. #name], hint, field(height: 24pt, fill: rgb("#fdf5ec")))))
    #declaration
    #block(barcode())
  ]),
)

#let layout = layouts.at(data.layout)
#show: sheet.with(font: layout.font, size: if layout.font == serif { 12pt } else { 10.5pt }, margin: (x: 18mm, y: 14mm))
#layout.body
