using System;

/// <summary>Writes a digest, or a text and then any tag, to its output.</summary>
abstract class Primitive
{
#if NET
    const string Provenance = ".NET hands this work to the system's library, which on Linux is OpenSSL.";
#else
    const string Provenance = "Mono does this work in managed code, and does not call OpenSSL.";
#endif

    public virtual string Note => Provenance;

    /// <summary>Whether each whole message leaves garbage.</summary>
    public virtual bool Allocates => false;

    public abstract void SetKey(byte[] key);

    public abstract void Start(byte[] iv);

    public abstract void Piece(byte[] input, int length, byte[] output);

    public virtual void Finish(byte[] digest) { }

    public virtual void Message(byte[] iv, byte[] input, int length, byte[] output)
    {
        Start(iv);
        Piece(input, length, output);
    }

    public static void Require(bool holds, string reason)
    {
        if (!holds)
        {
            throw new NotSupportedException(reason);
        }
    }
}

sealed class Copy : Primitive
{
    public override string Note => "";

    public override void SetKey(byte[] key) { }

    public override void Start(byte[] iv) { }

    public override void Piece(byte[] input, int length, byte[] output) => Buffer.BlockCopy(input, 0, output, 0, length);
}

sealed class RefusedException : Exception { }
