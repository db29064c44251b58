// A printed e-mail.
#import "parts.typ": *
#show: notice-sheet.with(font: humanist, size: 10.5pt)

#text(size: 13pt)[*Accounts desk, #data.firm*]
#block(above: 4pt, line(length: 100%, stroke: 2.2pt))
#heads(("From:", "Head of Accounts"), ("Sent:", data.dated), ("To:", "Accounts (all)"), ("Subject:", "Circular " + data.number + ", please read"))

Dear all,

#data.scope
#list(..data.changes)
The canteen survey is still open, by the way.

#small-print[This message is meant only for those to whom it is addressed. Please think before you print it.]
