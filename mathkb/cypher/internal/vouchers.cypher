// The articles that some journal references are vouched to mean.
UNWIND $values AS journal MATCH (voucher:MathKBVoucher {journal: journal, _mathkb: true})
RETURN DISTINCT journal, voucher.known AS known, voucher.guessed AS guessed
