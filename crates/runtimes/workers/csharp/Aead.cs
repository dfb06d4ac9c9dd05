#if NET
using System;
using System.Security.Cryptography;

/// <summary>.NET's three AEADs, which have the same methods but no common interface. Mono has none.</summary>
sealed class Aead : Primitive
{
    const string WholeOnly = ".NET's AEADs take only whole messages";

    delegate void Seal(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> input, Span<byte> output, Span<byte> tag, ReadOnlySpan<byte> aad);

    delegate void Open(
        ReadOnlySpan<byte> nonce, ReadOnlySpan<byte> input, ReadOnlySpan<byte> tag, Span<byte> output, ReadOnlySpan<byte> aad);

    readonly Job job;
    readonly string mode;
    (IDisposable Cipher, Seal Seal, Open Open) keyed;

    public Aead(string mode, Job job)
    {
        this.job = job;
        this.mode = mode;
    }

    public override bool Allocates => mode == "ccm";

    public override void SetKey(byte[] key)
    {
        keyed.Cipher?.Dispose();
        if (mode == "gcm")
        {
            var gcm = new AesGcm(key, job.TagBytes);
            keyed = (gcm, gcm.Encrypt, gcm.Decrypt);
        }
        else if (mode == "ccm")
        {
            var ccm = new AesCcm(key);
            keyed = (ccm, ccm.Encrypt, ccm.Decrypt);
        }
        else
        {
            var chacha = new ChaCha20Poly1305(key);
            keyed = (chacha, chacha.Encrypt, chacha.Decrypt);
        }
    }

    public override void Start(byte[] iv) => Require(false, WholeOnly);

    public override void Piece(byte[] input, int length, byte[] output) => Require(false, WholeOnly);

    public override void Message(byte[] iv, byte[] input, int length, byte[] output)
    {
        if (!job.Decrypts)
        {
            keyed.Seal(iv, input.AsSpan(0, length), output.AsSpan(0, length), output.AsSpan(length), job.Aad);
            return;
        }
        int textBytes = length - job.TagBytes;
        try
        {
            keyed.Open(iv, input.AsSpan(0, textBytes), input.AsSpan(textBytes), output.AsSpan(0, textBytes), job.Aad);
        }
        catch (AuthenticationTagMismatchException)
        {
            throw new RefusedException();
        }
    }
}
#endif
