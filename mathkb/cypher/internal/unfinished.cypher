// Those of the articles whose edges or links must still be found anew.
UNWIND $ids AS id MATCH (listing:MathKBListing {id: id, _mathkb: true})
WHERE listing.linker = '' OR listing.extraction = '' RETURN id
