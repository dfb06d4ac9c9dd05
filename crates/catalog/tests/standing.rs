use ciphergauge_catalog::{Algorithm, Standing::*};

#[test]
fn the_weakest_part_decides() {
    for (name, standing) in [
        ("aes-256-gcm", Recommended),
        ("aes-128-ctr", Recommended),
        ("aes-256-ecb", Broken),
        ("aes-128-cbc", Legacy),
        ("des-ctr", Broken),
        ("des-ede3-ctr", Legacy),
        ("blowfish-448-ctr", Legacy),
        ("blowfish-40-ctr", Broken),
        ("rc2-128-ctr:effective=40", Broken),
        ("sea-96-8-ctr", Research),
        ("sha1", Broken),
        ("hmac-sha1", Legacy),
        ("rsa-1024", Broken),
        ("rsa-2048-pss", Recommended),
        ("ecdsa-p256:hash=sha1", Broken),
        ("pbkdf2-sha1", Legacy),
        ("pbkdf2-sha256:iterations=599999", Legacy),
        ("pbkdf2-sha512:iterations=219999", Legacy),
        ("pbkdf2-sha512:iterations=220000", Recommended),
        ("scrypt:n=16384", Legacy),
        ("scrypt:n=16384:p=5", Recommended),
        ("argon2id:m=46M:t=1", Recommended),
        ("argon2id:m=45M:t=1", Legacy),
        ("argon2id:m=6M:t=100", Legacy),
    ] {
        assert_eq!(name.parse::<Algorithm>().unwrap().standing(), standing, "{name}");
    }
}
