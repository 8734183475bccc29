package dev.bobbin.api.livy;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.function.Consumer;

/** Cuts a log into lines, from the start of any one. An overlong line counts as several, cut between characters. */
final class LineSplitter implements Consumer<byte[]> {
    static final int LINE_BYTES = 16 << 10;

    private static final int LONGEST_CHARACTER = 4;

    private final byte[] line = new byte[LINE_BYTES + LONGEST_CHARACTER];
    private final Consumer<LineSplitter> onLine;
    private long number;
    private long offset;
    private int length;

    /** Where a line starts. */
    record Mark(long line, long offset) {}

    /** The listener is called for each finished line, while that is the current one. */
    LineSplitter(Mark start, Consumer<LineSplitter> onLine) {
        this.onLine = onLine;
        number = start.line();
        offset = start.offset();
    }

    @Override
    public void accept(byte[] bytes) {
        for (byte next : bytes) {
            if (next == '\n') {
                endLine(1);
                continue;
            }
            boolean continuesCharacter = (next & 0xC0) == 0x80;
            if (length == line.length || (length >= LINE_BYTES && !continuesCharacter)) {
                endLine(0);
            }
            line[length++] = next;
        }
    }

    /** Hands over a last line that has no line break. */
    void finish() {
        if (length > 0) {
            endLine(0);
        }
    }

    Mark mark() {
        return new Mark(number, offset);
    }

    String text() {
        return new String(line, 0, length > 0 && line[length - 1] == '\r' ? length - 1 : length, UTF_8);
    }

    private void endLine(int breakBytes) {
        onLine.accept(this);
        number++;
        offset += length + breakBytes;
        length = 0;
    }
}
