// An office memorandum.
#import "parts.typ": *
#show: notice-sheet.with(font: sans)

#text(size: 22pt, weight: "bold", tracking: 3pt, fill: luma(70))[MEMORANDUM] #h(1fr) #data.firm
#heads(("To:", "All accounts desks"), ("From:", "Financial Controller"), ("Date:", data.dated), ("Subject:", "Circular " + data.number))
#line(length: 100%, stroke: 1pt)
#data.scope
#enum(..data.changes)
#signed[Financial Controller]
