// A department's circular. It names no state or district, since a form may ask for those.
#import "stationery.typ": *

#let office = (
  food: (
    name: "Department of Food and Civil Supplies", hindi: "खाद्य एवं रसद विभाग", head: "Commissioner", code: "FCS",
    subject: "Revision of the scale of issue at fair-price shops", readers: "All fair-price shop dealers",
    field: "District Supply Officers", reason: "the monthly allocation of foodgrain has been reviewed",
  ),
  welfare: (
    name: "Directorate of Social Welfare", hindi: "समाज कल्याण निदेशालय", head: "Director", code: "DSW",
    subject: "Amendment of figures in the rulebook of schemes", readers: "All sanctioning officers",
    field: "Block Development Officers", reason: "the working of the welfare schemes has been reviewed",
  ),
).at(data.office)
#let changes = pad(left: 22pt, y: 4pt, enum(numbering: "(i)", spacing: 11pt, ..data.changes.map(change => [#change.])))
#let reference = [Circular No. #data.number #h(1fr) Dated #data.issued]
#let subject = [*Subject: #office.subject.*]
#let copies = small-print(size: 9.5pt)[
  Copy for information and necessary action to:
  + All #office.field.
  + The Accounts Officer, headquarters.
  + The computer cell, for the department's website.
  + Guard file.
]
#let signed-by(post) = side-by-side(stamp(office.code, "DESPATCH", round: true, size: 8pt), signed(post))

#let layouts = (
  order: (font: serif, body: [
    #align(center)[#device(side: 48pt) \ #text(16pt)[*#office.hindi*] \ #text(14pt)[*#upper(office.name)*] \ Secretariat, Block C]
    #double-rule()
    #reference
    #align(center, underline[*ORDER*])
    #subject

    Whereas #office.reason, the competent authority is pleased to order that the following shall apply with effect from *#data.effective*:
    #changes
    2. All other terms remain as they are. This issues with the concurrence of the Finance Department.
    #v(18pt)
    #signed-by[By order \ Under Secretary]
    #copies
  ]),
  memo: (font: mono, body: [
    #align(center)[#upper[Office of the #office.head] \ #upper(office.name)]
    #reference
    #v(10pt)
    #align(center, underline[OFFICE MEMORANDUM])
    Sub: #office.subject, reg.

    #h(30pt) The undersigned is directed to say that #office.reason, and that w.e.f. #data.effective the position is as under:
    #changes
    #h(30pt) Other instructions stand. Receipt of this memo may please be acknowledged.
    #v(20pt)
    #signed-by[Section Officer]
    To \ #office.readers.

    #copies
  ]),
  gazette: (font: serif, body: [
    #align(center)[
      #text(30pt)[*विभागीय पत्रिका*] #h(10pt) #device(side: 44pt) #h(10pt) #text(26pt)[*The Bulletin*] \
      EXTRAORDINARY \ PART II: Orders of Heads of Departments
    ]
    #double-rule() #reference #double-rule()
    #align(center)[*#upper(office.name)* \ *NOTIFICATION*]
    #h(24pt) In exercise of the powers vested in that office, and as #office.reason, the #office.head hereby notifies the following, namely:
    #changes
    #h(24pt) This notification shall come into force on #data.effective.
    #align(right)[By order, \ Joint Secretary]
    #align(center, line(length: 25%, stroke: 0.6pt))
    #place(bottom + center, [#rule() #small-print(size: 8pt)[Printed and published by the Superintendent, Departmental Press.]])
  ]),
  notice: (font: humanist, body: block(width: 100%, stroke: 2.5pt + rgb("#7a1f1f"), inset: 22pt)[
    #grid(columns: (60pt, 1fr), align: horizon, device(side: 48pt, colour: rgb("#7a1f1f")), text(15pt)[*#office.hindi \ #office.name*])
    #banner(align(center, text(24pt)[*सूचना #h(12pt) NOTICE*]), rgb("#7a1f1f"))
    #set text(13.5pt)
    #subject

    #office.readers and the public are informed that, starting *#data.effective*:
    #changes
    Pay nothing to any agent. Complaints may be entered in the book kept at the counter.
    #v(14pt)
    #reference
    #signed-by[for #office.head]
    #align(center, emph[To be displayed on the notice board])
  ]),
  email: (font: sans, body: [
    #browser-header("mail/print")
    #text(17pt, fill: rgb("#27508f"))[*Office Mail*]
    #rule(weight: 1.2pt)
    #text(13pt)[*Circular No. #data.number: #office.subject*]
    #rule()
    #grid(columns: (50pt, 1fr), row-gutter: 7pt, [*From:*], [#office.head, #office.name], [*Date:*], data.issued, [*To:*], office.readers, [*Cc:*], office.field)
    #rule()
    #v(8pt)
    Sir / Madam,

    As you know, #office.reason. Please correct your copies as follows.
    #changes
    This takes effect on #data.effective. The signed copy follows by post. Please do not reply to all.

    Regards, \ Personal Assistant to the #office.head
    #v(20pt)
    #side-by-side(stamp("RECEIVED", "Inward section", size: 11pt), signature())
    #small-print[This message is meant for its addressees alone. Please think before you print it.]
  ]),
  minutes: (font: sans, body: [
    #grid(columns: (1fr, auto), align: horizon, text(14pt, fill: rgb("#1f5a3c"))[*#office.name* \ #office.hindi], device(colour: rgb("#1f5a3c")))
    #rule(weight: 2pt, colour: rgb("#1f5a3c"))
    #reference
    #align(center)[*Extract from the minutes of the monthly review meeting*]
    The #office.head was in the chair. The #office.field attended.
    #table(
      columns: (34pt, 1fr, 90pt), inset: 8pt, stroke: 0.5pt,
      [*Item*], [*Decision*], [*Action by*],
      [1], [The minutes of the last meeting were confirmed.], [None],
      [2], [#subject Resolved, with effect from #data.effective: #changes], office.readers,
      [3], [Pending inspection reports are to be sent in without further delay.], office.field,
    )
    The meeting ended with thanks to the chair.
    #signed-by[Member Secretary]
  ]),
)

#let layout = layouts.at(data.layout)
#show: sheet.with(
  font: layout.font, size: if layout.font == serif { 13.5pt } else { 12pt }, margin: (x: 22mm, y: 18mm),
  background: punched, foreground: if data.void { void-stamp },
)
#set par(leading: 0.8em, spacing: 1.4em)
#layout.body
