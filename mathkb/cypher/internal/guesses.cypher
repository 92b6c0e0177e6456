// The journal references that are guessed, from their authors, to mean some articles.
UNWIND $values AS id MATCH (voucher:MathKBVoucher {guessed: id, _mathkb: true})
RETURN DISTINCT voucher.journal AS journal
