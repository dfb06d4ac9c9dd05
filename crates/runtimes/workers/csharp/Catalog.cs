using System;
using System.Collections.Generic;
using System.Security.Cryptography;

/// <summary>The part of the catalog that the runtime has.</summary>
static class Catalog
{
    public const string Absent = "this runtime does not have this algorithm";

#if NET
    static readonly string[] Hashes = { "MD5", "SHA1", "SHA256", "SHA384", "SHA512", "SHA3-256", "SHA3-384", "SHA3-512" };
#else
    static readonly string[] Hashes = { "MD5", "RIPEMD160", "SHA1", "SHA256", "SHA384", "SHA512" };
#endif

    static readonly Dictionary<string, Func<SymmetricAlgorithm>> Ciphers = new Dictionary<string, Func<SymmetricAlgorithm>>
    {
        ["aes"] = Aes.Create,
        ["des"] = DES.Create,
        ["des-ede"] = TripleDES.Create,
        ["des-ede3"] = TripleDES.Create,
        ["rc2"] = RC2.Create,
    };

    static readonly Dictionary<string, CipherMode> Modes = new Dictionary<string, CipherMode>
    {
        ["ecb"] = CipherMode.ECB,
        ["cbc"] = CipherMode.CBC,
#if NET
        // Mono's CFB does not feed back a full block.
        ["cfb"] = CipherMode.CFB,
#endif
    };

    public static Primitive Make(Job job)
    {
        if (job.Algorithm == "null")
        {
            return new Copy();
        }
        if (job.IsDigest || job.Derives)
        {
            string hash = job.Algorithm.Split(':')[0].Replace("hmac-", "").Replace("pbkdf2-", "").ToUpperInvariant();
            Primitive.Require(Array.IndexOf(Hashes, hash) >= 0, Absent);
            return job.Derives ? (Primitive)new Pbkdf2(hash, job) : new Digest(hash, job);
        }
        var parts = new List<string>(job.Algorithm.Split('-'));
        string mode = parts[parts.Count - 1];
        parts.RemoveAt(parts.Count - 1);
        string family = string.Join("-", parts.FindAll(part => !char.IsDigit(part[0])));
#if NET
        if (job.Algorithm == "chacha20-poly1305" || family == "aes" && (mode == "gcm" || mode == "ccm"))
        {
            return new Aead(mode, job);
        }
#endif
        if (family == "blowfish" && (mode == "ecb" || mode == "cbc"))
        {
            return new Blowfish(mode == "cbc", job);
        }
        Primitive.Require(Ciphers.ContainsKey(family) && Modes.ContainsKey(mode), Absent);
        return new BlockMode(Ciphers[family](), Modes[mode], job);
    }
}
