package dev.lru.intercept;

import java.io.InputStream;
import java.io.Reader;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.DirectoryStream;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.List;
import java.util.Spliterator;
import java.util.stream.BaseStream;
import org.springframework.core.io.InputStreamResource;

/** The values that their first reader uses up, and that are therefore never stored. */
public final class ReadOnce {

    private static final List<Class<?>> TYPES = List.of(
            BaseStream.class,
            Iterator.class,
            Spliterator.class,
            Enumeration.class,
            InputStream.class,
            Reader.class,
            ReadableByteChannel.class,
            DirectoryStream.class,
            InputStreamResource.class);

    private ReadOnce() {}

    public static boolean includes(Class<?> type) {
        return TYPES.stream().anyMatch(once -> once.isAssignableFrom(type));
    }
}
