using System;
using System.Security.Cryptography;

/// <summary>One of the runtime's block ciphers, in one of its modes.</summary>
sealed class BlockMode : Primitive
{
    readonly SymmetricAlgorithm algorithm;
    readonly Job job;
    readonly bool chains;
    readonly int blockBytes;
    ICryptoTransform transform;
    byte[] key, transformsIV;
    bool isUsed;

    public BlockMode(SymmetricAlgorithm algorithm, CipherMode mode, Job job)
    {
        this.algorithm = algorithm;
        this.job = job;
        algorithm.Padding = PaddingMode.None;
        algorithm.Mode = mode;
        algorithm.FeedbackSize = algorithm.BlockSize;
        algorithm.KeySize = 8 * job.Key.Length;
        chains = mode != CipherMode.ECB;
        blockBytes = algorithm.BlockSize / 8;
        Require(!chains || job.IV.Length == blockBytes, "the IV must be one block long");
    }

    public override bool Allocates => chains;

    bool RekeysEachMessage => chains && !transform.CanReuseTransform;

    public override string Note => RekeysEachMessage && !job.Streams && !job.FreshKey
        ? base.Note + " It cannot set an IV alone, so each message also sets the key."
        : base.Note;

    public override void SetKey(byte[] key)
    {
        this.key = key;
        Renew(job.IV);
    }

    void Renew(byte[] iv)
    {
        transform?.Dispose();
        transformsIV = iv;
        byte[] first = chains ? iv : new byte[blockBytes];
        transform = job.Decrypts ? algorithm.CreateDecryptor(key, first) : algorithm.CreateEncryptor(key, first);
        isUsed = false;
    }

    public override void Start(byte[] iv)
    {
        if (chains && (iv != transformsIV || isUsed && RekeysEachMessage))
        {
            Renew(iv);
        }
        else if (chains && isUsed)
        {
            // Ending a message sets the IV again.
            transform.TransformFinalBlock(Array.Empty<byte>(), 0, 0);
        }
    }

    public override void Piece(byte[] input, int length, byte[] output)
    {
        Require((length & (blockBytes - 1)) == 0, "without padding, this runtime takes only whole blocks");
        if (length > 0)
        {
            isUsed = true;
            transform.TransformBlock(input, 0, length, output, 0);
        }
    }
}
