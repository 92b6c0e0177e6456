// The articles that these very files gave.
UNWIND $files AS file MATCH (listing:MathKBListing {file: file, _mathkb: true})
RETURN file, listing.id AS id, listing.source AS source, listing.extraction AS extraction, listing.linker AS linker,
       listing.chosen AS chosen
