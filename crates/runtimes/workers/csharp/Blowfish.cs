using System;
using System.Runtime.CompilerServices;

/// <summary>Blowfish in ECB or CBC, in managed code. Neither runtime has it.</summary>
sealed class Blowfish : Primitive
{
    const int BlockBytes = 8, RoundKeys = 18, BoxWords = 4 * 256;
    static readonly Lazy<uint[]> Initial = new Lazy<uint[]>(() => Pi.Fraction(RoundKeys + BoxWords));

    readonly uint[] roundKeys = new uint[RoundKeys], boxes = new uint[BoxWords];
    readonly bool chains, decrypts;
    ulong previous;

    public Blowfish(bool chains, Job job)
    {
        Require(job.Key.Length > 0 && job.IV.Length == (chains ? BlockBytes : 0), "the key or IV has a wrong length");
        this.chains = chains;
        decrypts = job.Decrypts;
    }

    public override string Note => "This runtime has no Blowfish; the figure is for ciphergauge's own managed code.";

    public override void SetKey(byte[] key)
    {
        Array.Copy(Initial.Value, roundKeys, RoundKeys);
        Array.Copy(Initial.Value, RoundKeys, boxes, 0, BoxWords);
        for (int at = 0; at < 4 * RoundKeys; at++)
        {
            roundKeys[at / 4] ^= (uint)key[at % key.Length] << (24 - at % 4 * 8);
        }
        Refill(boxes, Refill(roundKeys, 0));
        if (decrypts)
        {
            Array.Reverse(roundKeys);
        }
    }

    ulong Refill(uint[] table, ulong block)
    {
        for (int at = 0; at < table.Length; at += 2)
        {
            block = Transform(block);
            table[at] = (uint)(block >> 32);
            table[at + 1] = (uint)block;
        }
        return block;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    static uint Mix(uint[] s, uint half) =>
        ((s[half >> 24] + s[256 + (half >> 16 & 255)]) ^ s[512 + (half >> 8 & 255)]) + s[768 + (half & 255)];

    ulong Transform(ulong block)
    {
        uint[] p = roundKeys, s = boxes;
        uint left = (uint)(block >> 32) ^ p[0], right = (uint)block;
        for (int round = 1; round < RoundKeys - 1; round += 2)
        {
            right = right ^ p[round] ^ Mix(s, left);
            left = left ^ p[round + 1] ^ Mix(s, right);
        }
        return (ulong)(right ^ p[RoundKeys - 1]) << 32 | left;
    }

    static ulong ReadBlock(byte[] bytes, int at) => (ulong)BigEndian.Read(bytes, at) << 32 | BigEndian.Read(bytes, at + 4);

    public override void Start(byte[] iv) => previous = chains ? ReadBlock(iv, 0) : 0;

    public override void Piece(byte[] input, int length, byte[] output)
    {
        Require(length % BlockBytes == 0, "this mode takes only whole blocks");
        for (int at = 0; at < length; at += BlockBytes)
        {
            ulong block = ReadBlock(input, at);
            ulong result = decrypts ? Transform(block) ^ previous : Transform(block ^ previous);
            if (chains)
            {
                previous = decrypts ? block : result;
            }
            BigEndian.Write((uint)(result >> 32), output, at);
            BigEndian.Write((uint)result, output, at + 4);
        }
    }
}
