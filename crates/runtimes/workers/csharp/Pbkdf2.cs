using System;
using System.Security.Cryptography;

/// <summary>The runtime's only password hash. A message is a password, and its IV is the salt.</summary>
sealed class Pbkdf2 : Primitive
{
    readonly HashAlgorithmName hash;
    readonly int iterations;

    public Pbkdf2(string hashName, Job job)
    {
        hash = new HashAlgorithmName(hashName);
        iterations = job.Iterations;
        // The least possible call compiles and loads the code, so that the first real one can be timed.
        Derive(Array.Empty<byte>(), job.IV, 1, new byte[job.TagBytes]);
    }

    public override void SetKey(byte[] key) { }

    public override void Start(byte[] iv) => Require(false, "a password cannot come in pieces");

    public override void Piece(byte[] input, int length, byte[] output) => Start(input);

    public override void Message(byte[] iv, byte[] input, int length, byte[] output) => Derive(input, iv, iterations, output);

#if NET
    void Derive(byte[] password, byte[] salt, int count, byte[] output) =>
        Rfc2898DeriveBytes.Pbkdf2(password, salt, output, count, hash);
#else
    public override bool Allocates => true;

    void Derive(byte[] password, byte[] salt, int count, byte[] output)
    {
        Require(salt.Length >= 8, "Mono takes no salt shorter than 8 bytes");
        using (var deriver = new Rfc2898DeriveBytes(password, salt, count, hash))
        {
            deriver.GetBytes(output.Length).CopyTo(output, 0);
        }
    }
#endif
}
