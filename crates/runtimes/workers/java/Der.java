import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** As much of DER as it takes to put a bare key into the JDK's wrappers, and to take one out. */
record Der(int tag, byte[] content) {
    static final int INTEGER = 0x02;
    static final int BITS = 0x03;
    static final int OCTETS = 0x04;
    static final int SEQUENCE = 0x30;

    static byte[] encode(int tag, byte[]... parts) {
        int length = Arrays.stream(parts).mapToInt(part -> part.length).sum();
        int lengthBytes = length < 0x80 ? 0 : (BigInteger.valueOf(length).bitLength() + 7) / 8;
        ByteArrayOutputStream encoded = new ByteArrayOutputStream();
        encoded.write(tag);
        encoded.write(lengthBytes == 0 ? length : 0x80 | lengthBytes);
        for (int place = lengthBytes - 1; place >= 0; place--) {
            encoded.write(length >> 8 * place);
        }
        Arrays.stream(parts).forEach(encoded::writeBytes);
        return encoded.toByteArray();
    }

    /** The first element of what the JDK itself has encoded. */
    static Der of(byte[] encoded) {
        return new Der(SEQUENCE, encoded).child(0);
    }

    Der child(int index) {
        List<Der> children = new ArrayList<>();
        for (int at = 0; at < content.length;) {
            int first = content[at + 1] & 0xff;
            int lengthBytes = first < 0x80 ? 0 : first - 0x80;
            int length = first < 0x80 ? first : new BigInteger(1, content, at + 2, lengthBytes).intValue();
            int start = at + 2 + lengthBytes;
            children.add(new Der(content[at] & 0xff, Arrays.copyOfRange(content, start, start + length)));
            at = start + length;
        }
        return children.get(index);
    }
}
