/// <summary>The binary digits of pi, from Machin's formula: 16 atan(1/5) - 4 atan(1/239).</summary>
static class Pi
{
    /// <summary>These absorb the rounding of every term.</summary>
    const int GuardWords = 2;

    /// <summary>The first 32-bit words after the point.</summary>
    public static uint[] Fraction(int words)
    {
        // The whole part comes first. Each place holds a signed sum, and the carries are settled at the end.
        var sums = new long[1 + words + GuardWords];
        AddArctangent(sums, 16, 5);
        AddArctangent(sums, -4, 239);
        var fraction = new uint[words];
        for (int place = sums.Length - 1; place > 0; place--)
        {
            sums[place - 1] += sums[place] >> 32;
            if (place <= words)
            {
                fraction[place - 1] = (uint)sums[place];
            }
        }
        return fraction;
    }

    static void AddArctangent(long[] sums, int factor, long inverse)
    {
        var power = new long[sums.Length];
        long sign = System.Math.Sign(factor), square = inverse * inverse;
        power[0] = sign * factor * inverse;
        for (long odd = 1, first = 0; first < power.Length; odd += 2, sign = -sign)
        {
            long powerLeft = 0, termLeft = 0;
            for (long place = first; place < power.Length; place++)
            {
                long dividend = powerLeft << 32 | power[place];
                power[place] = dividend / square;
                powerLeft = dividend - power[place] * square;
                dividend = termLeft << 32 | power[place];
                long term = dividend / odd;
                termLeft = dividend - term * odd;
                sums[place] += sign * term;
            }
            if (power[first] == 0)
            {
                first++;
            }
        }
    }
}
