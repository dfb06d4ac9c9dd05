using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Runtime.CompilerServices;
using System.Text;

/// <summary>A request or a reply.</summary>
sealed class Frame
{
    public readonly string Verb;
    public readonly byte[] Payload;
    readonly Dictionary<string, string> fields = new Dictionary<string, string>();

    public Frame(string verb = "ok", byte[] payload = null)
    {
        Verb = verb;
        Payload = payload ?? Array.Empty<byte>();
    }

    public static Frame Read(Stream channel)
    {
        byte[] text = new byte[ReadLength(channel)], payload = new byte[ReadLength(channel)];
        string[] lines = Encoding.UTF8.GetString(Fill(channel, text)).Split('\n');
        var frame = new Frame(lines[0], Fill(channel, payload));
        foreach (string line in lines)
        {
            int equals = line.IndexOf('=');
            if (equals > 0)
            {
                frame.fields[line.Substring(0, equals)] = line.Substring(equals + 1);
            }
        }
        return frame;
    }

    static int ReadLength(Stream channel) => (int)BigEndian.Read(Fill(channel, new byte[4]), 0);

    static byte[] Fill(Stream channel, byte[] bytes)
    {
        for (int filled = 0, read; filled < bytes.Length; filled += read)
        {
            read = channel.Read(bytes, filled, bytes.Length - filled);
            if (read == 0)
            {
                throw new EndOfStreamException();
            }
        }
        return bytes;
    }

    public void Write(Stream channel)
    {
        var lines = new StringBuilder(Verb).Append('\n');
        foreach (var field in fields)
        {
            lines.Append(field.Key).Append('=').Append(field.Value).Append('\n');
        }
        byte[] text = Encoding.UTF8.GetBytes(lines.ToString()), header = new byte[8];
        BigEndian.Write((uint)text.Length, header, 0);
        BigEndian.Write((uint)Payload.Length, header, 4);
        foreach (byte[] part in new[] { header, text, Payload })
        {
            channel.Write(part, 0, part.Length);
        }
        channel.Flush();
    }

    public Frame With(string name, object value)
    {
        fields[name] = Convert.ToString(value, CultureInfo.InvariantCulture).Replace('\n', ' ');
        return this;
    }

    public string Text(string name) => fields.ContainsKey(name) ? fields[name] : "";

    public int Number(string name) => int.Parse("0" + Text(name), CultureInfo.InvariantCulture);

    public bool Flag(string name) => Text(name) == "1";

    public byte[] Hex(string name)
    {
        string digits = Text(name);
        var bytes = new byte[digits.Length / 2];
        for (int at = 0; at < bytes.Length; at++)
        {
            bytes[at] = Convert.ToByte(digits.Substring(2 * at, 2), 16);
        }
        return bytes;
    }
}

static class BigEndian
{
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static uint Read(byte[] bytes, int at) =>
        (uint)(bytes[at] << 24 | bytes[at + 1] << 16 | bytes[at + 2] << 8 | bytes[at + 3]);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public static void Write(uint word, byte[] bytes, int at)
    {
        bytes[at] = (byte)(word >> 24);
        bytes[at + 1] = (byte)(word >> 16);
        bytes[at + 2] = (byte)(word >> 8);
        bytes[at + 3] = (byte)word;
    }
}
