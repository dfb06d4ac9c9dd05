import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;

/** A request or a reply. */
record Frame(String verb, Map<String, String> fields, byte[] payload) {
    static Frame of(String verb) {
        return new Frame(verb, new HashMap<>(), new byte[0]);
    }

    static Frame carrying(byte[] payload) {
        return new Frame("ok", new HashMap<>(), payload);
    }

    static Frame read(DataInputStream channel) throws IOException {
        byte[] text = new byte[channel.readInt()];
        byte[] payload = new byte[channel.readInt()];
        channel.readFully(text);
        channel.readFully(payload);
        String[] lines = new String(text, StandardCharsets.UTF_8).split("\n");
        Frame frame = new Frame(lines[0], new HashMap<>(), payload);
        for (int index = 1; index < lines.length; index++) {
            String[] field = lines[index].split("=", 2);
            frame.fields.put(field[0], field[1]);
        }
        return frame;
    }

    void write(OutputStream channel) throws IOException {
        StringBuilder lines = new StringBuilder(verb).append('\n');
        for (Map.Entry<String, String> field : fields.entrySet()) {
            lines.append(field.getKey()).append('=').append(field.getValue()).append('\n');
        }
        byte[] text = lines.toString().getBytes(StandardCharsets.UTF_8);
        ByteBuffer head = ByteBuffer.allocate(8 + text.length).putInt(text.length).putInt(payload.length);
        channel.write(head.put(text).array());
        channel.write(payload);
    }

    Frame with(String name, Object value) {
        fields.put(name, String.valueOf(value).replace('\n', ' '));
        return this;
    }

    String text(String name) {
        return fields.getOrDefault(name, "");
    }

    int number(String name) {
        return Integer.parseInt(fields.getOrDefault(name, "0"));
    }

    boolean flag(String name) {
        return "1".equals(text(name));
    }

    byte[] hex(String name) {
        return HexFormat.of().parseHex(text(name));
    }
}
