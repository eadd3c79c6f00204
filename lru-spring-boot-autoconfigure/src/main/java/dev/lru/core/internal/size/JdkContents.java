package dev.lru.core.internal.size;

import java.awt.image.BufferedImage;
import java.awt.image.DataBuffer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Serializable;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.net.http.HttpResponse;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** What the JDK's own classes hold, learnt through their public methods, since their fields are closed. */
final class JdkContents {

    private static final int DIGITS_IN_A_LONG = 18;
    private static final long BIG_INTEGER = HeapLayout.instance(BigInteger.class);

    private record Rule<T>(Class<T> type, Contents<T> contents) {
        Contents<Object> forAnyObject() {
            return (walk, object) -> contents.addTo(walk, type.cast(object));
        }
    }

    private static final List<Rule<?>> RULES = List.of(
            new Rule<>(Optional.class, (walk, optional) -> walk.add(((Optional<?>) optional).orElse(null))),
            new Rule<>(AtomicReference.class, (walk, reference) -> walk.add(reference.get())),
            new Rule<>(CompletableFuture.class, JdkContents::future),
            new Rule<>(Map.Entry.class, JdkContents::entry),
            new Rule<>(Proxy.class, (walk, proxy) -> walk.add(Proxy.getInvocationHandler(proxy))),
            new Rule<>(Buffer.class, JdkContents::buffer),
            new Rule<>(BigInteger.class, (walk, number) -> walk.addBytes(magnitude(number))),
            new Rule<>(BigDecimal.class, JdkContents::decimal),
            new Rule<>(StringBuilder.class, (walk, text) -> walk.addBytes(characters(text, text.capacity()))),
            new Rule<>(StringBuffer.class, (walk, text) -> walk.addBytes(characters(text, text.capacity()))),
            new Rule<>(BitSet.class, (walk, bits) -> walk.addBytes(bytes(bits.size() / Byte.SIZE))),
            new Rule<>(ByteArrayOutputStream.class, (walk, stream) -> walk.addBytes(bytes(stream.size()))),
            new Rule<>(ByteArrayInputStream.class, (walk, stream) -> walk.addBytes(bytes(stream.available()))),
            new Rule<>(Path.class, (walk, path) -> walk.add(path.toString())),
            new Rule<>(URI.class, JdkContents::uri),
            new Rule<>(Date.class, (walk, date) -> {}),
            new Rule<>(LocalDateTime.class, (walk, time) -> {
                walk.add(time.toLocalDate());
                walk.add(time.toLocalTime());
            }),
            new Rule<>(OffsetTime.class, (walk, time) -> walk.add(time.toLocalTime())),
            new Rule<>(OffsetDateTime.class, (walk, time) -> walk.add(time.toLocalDateTime())),
            new Rule<>(ZoneId.class, (walk, zone) -> walk.add(zone.getId())),
            new Rule<>(ZonedDateTime.class, (walk, time) -> {
                walk.add(time.toLocalDateTime());
                walk.add(time.getZone());
            }));

    private JdkContents() {}

    /** The contents that {@code type} has by being, or extending, {@code jdkType}. */
    static @Nullable Contents<Object> of(Class<?> type, Class<?> jdkType) {
        if (Collection.class.isAssignableFrom(jdkType) || Map.class.isAssignableFrom(jdkType)) {
            return JdkCollections.of(type, jdkType);
        }
        for (Rule<?> rule : RULES) {
            if (rule.type().isAssignableFrom(jdkType)) {
                return rule.forAnyObject();
            }
        }
        // By name, so that a runtime without their modules never looks for these classes.
        if (jdkType.getName().equals("java.awt.image.BufferedImage")) {
            return JdkContents::image;
        }
        if (jdkType.getName().equals("jdk.internal.net.http.HttpResponseImpl")) {
            return JdkContents::response;
        }
        if (Throwable.class.isAssignableFrom(jdkType)) {
            return (walk, failure) -> throwable(walk, (Throwable) failure);
        }
        if (type == jdkType && Serializable.class.isAssignableFrom(type) && hasReferences(type)) {
            return (walk, object) -> SerialForm.referencesOf(object).forEach(walk::add);
        }
        return null;
    }

    private static boolean hasReferences(@Nullable Class<?> type) {
        return type != null
                && (HeapLayout.instanceFields(type).stream()
                                .anyMatch(field -> !field.getType().isPrimitive())
                        || hasReferences(type.getSuperclass()));
    }

    private static void future(Walk walk, CompletableFuture<?> future) {
        if (future.isDone() && !future.isCompletedExceptionally()) {
            walk.add(future.handle((value, failure) -> value)
                    .toCompletableFuture()
                    .join());
        }
    }

    private static void entry(Walk walk, Map.Entry<?, ?> entry) {
        walk.add(entry.getKey());
        walk.add(entry.getValue());
    }

    private static void throwable(Walk walk, Throwable failure) {
        walk.add(failure.getMessage());
        walk.add(failure.getCause());
    }

    private static void buffer(Walk walk, Buffer buffer) {
        if (buffer.hasArray()) {
            // A slice keeps its whole array alive.
            walk.add(buffer.array());
        } else {
            walk.addBytes(HeapLayout.array(buffer.capacity(), bytesEach(buffer)));
        }
    }

    private static int bytesEach(Buffer buffer) {
        if (buffer instanceof ByteBuffer) {
            return Byte.BYTES;
        }
        if (buffer instanceof CharBuffer || buffer instanceof ShortBuffer) {
            return Short.BYTES;
        }
        return buffer instanceof LongBuffer || buffer instanceof DoubleBuffer ? Long.BYTES : Integer.BYTES;
    }

    private static void decimal(Walk walk, BigDecimal number) {
        if (number.precision() > DIGITS_IN_A_LONG) {
            walk.addBytes(BIG_INTEGER + magnitude(number.unscaledValue()));
        }
    }

    private static long magnitude(BigInteger number) {
        return bytes(number.bitLength() / Byte.SIZE + 1L);
    }

    private static void uri(Walk walk, URI uri) {
        walk.addAll(new @Nullable Object[] {
            uri.toString(),
            uri.getScheme(),
            uri.getRawAuthority(),
            uri.getHost(),
            uri.getRawPath(),
            uri.getRawQuery(),
            uri.getRawFragment()
        });
    }

    private static void image(Walk walk, Object image) {
        DataBuffer pixels = ((BufferedImage) image).getRaster().getDataBuffer();
        long elements = (long) pixels.getSize() * pixels.getNumBanks();
        walk.addBytes(HeapLayout.array(elements, DataBuffer.getDataTypeSize(pixels.getDataType()) / Byte.SIZE));
    }

    private static void response(Walk walk, Object object) {
        HttpResponse<?> response = (HttpResponse<?>) object;
        walk.add(response.body());
        walk.add(response.headers().map());
    }

    private static long characters(CharSequence text, int capacity) {
        return HeapLayout.array(capacity, RetainedSize.bytesPerChar(text));
    }

    private static long bytes(long length) {
        return HeapLayout.array(length, Byte.BYTES);
    }
}
