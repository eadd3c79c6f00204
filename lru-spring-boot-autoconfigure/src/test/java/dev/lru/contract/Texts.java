package dev.lru.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.lru.contract.Replay.Bound;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPOutputStream;

/** Runs the readers on text in memory. */
final class Texts {

    private Texts() {}

    static Rows rows(byte[] bytes) throws IOException {
        return new Rows(new Lines("list", new ByteArrayInputStream(bytes)));
    }

    static List<String> keys(String text) throws IOException {
        return keys(text.getBytes(UTF_8));
    }

    static List<String> keys(byte[] bytes) throws IOException {
        KeyReader reader = new KeyReader(rows(bytes));
        List<String> keys = new ArrayList<>();
        for (String key = reader.next(); key != null; key = reader.next()) {
            keys.add(key);
        }
        return keys;
    }

    static Sequence sequence(String text) throws IOException {
        OperationReader reader = new OperationReader(rows(text.getBytes(UTF_8)));
        List<CacheAction> operations = new ArrayList<>();
        for (CacheAction operation = reader.next(); operation != null; operation = reader.next()) {
            operations.add(operation);
        }
        return new Sequence("list", reader.settings(), operations);
    }

    static ReplayResult replay(byte[] bytes, int capacity, long maxWeight) throws IOException {
        return Replay.run(rows(bytes), List.of(new Bound(capacity, maxWeight))).get(0);
    }

    static byte[] gzip(byte[] bytes) throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write(bytes);
        }
        return zipped.toByteArray();
    }
}
