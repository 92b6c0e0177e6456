// What the entries of some articles vouch for.
UNWIND $values AS id MATCH (voucher:MathKBVoucher {citing: id, _mathkb: true})
RETURN properties(voucher) AS voucher
