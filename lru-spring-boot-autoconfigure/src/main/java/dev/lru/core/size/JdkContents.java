package dev.lru.core.size;

import static dev.lru.core.size.JdkMethods.call;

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
import java.util.Arrays;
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
            new Rule<>(Buffer.class, JdkContents::buffer),
            new Rule<>(BigInteger.class, (walk, number) -> walk.addBytes(magnitude(number))),
            new Rule<>(BigDecimal.class, JdkContents::decimal),
            new Rule<>(StringBuilder.class, (walk, text) -> characters(walk, text, text.capacity())),
            new Rule<>(StringBuffer.class, (walk, text) -> characters(walk, text, text.capacity())),
            new Rule<>(
                    BitSet.class, (walk, bits) -> walk.addBytes(bytes(call(bits, "size", BitSet::size) / Byte.SIZE))),
            new Rule<>(
                    ByteArrayOutputStream.class,
                    hiding((walk, stream) -> walk.addBytes(bytes(call(stream, "size", ByteArrayOutputStream::size))))),
            new Rule<>(
                    ByteArrayInputStream.class,
                    hiding((walk, stream) ->
                            walk.addBytes(bytes(call(stream, "available", ByteArrayInputStream::available))))),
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
        if (Proxy.isProxyClass(type)) {
            return (walk, proxy) -> walk.add(Proxy.getInvocationHandler(proxy));
        }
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
        if (Intrusive.isDomNode(jdkType)) {
            return DomContents::addTo;
        }
        if (Throwable.class.isAssignableFrom(jdkType)) {
            return (walk, failure) -> throwable(walk, (Throwable) failure);
        }
        if (type == jdkType && Serializable.class.isAssignableFrom(type) && hasReferences(type)) {
            // The serial form leaves out transient fields.
            return hiding((walk, object) -> walk.serialReferencesOf(object).forEach(walk::add));
        }
        return hasReferences(jdkType) ? hiding((walk, object) -> {}) : null;
    }

    /** For a class whose objects may keep much more alive than these contents. */
    static <T> Contents<T> hiding(Contents<T> visible) {
        return (walk, object) -> {
            walk.metHiddenMemory = true;
            visible.addTo(walk, object);
        };
    }

    private static boolean hasReferences(@Nullable Class<?> type) {
        return type != null
                && (HeapLayout.instanceFields(type).stream()
                                .anyMatch(field -> !field.getType().isPrimitive())
                        || hasReferences(type.getSuperclass()));
    }

    private static void future(Walk walk, CompletableFuture<?> stage) {
        // A minimal stage, as from completedStage, refuses every question but this one.
        CompletableFuture<?> future = call(stage, "toCompletableFuture", CompletableFuture::toCompletableFuture);
        if (call(future, "isDone", CompletableFuture::isDone)
                && !call(future, "isCompletedExceptionally", CompletableFuture::isCompletedExceptionally)) {
            walk.add(call(future, "join", CompletableFuture::join));
        }
    }

    private static void entry(Walk walk, Map.Entry<?, ?> entry) {
        walk.add(call(entry, "getKey", Map.Entry::getKey));
        walk.add(call(entry, "getValue", Map.Entry::getValue));
    }

    private static void throwable(Walk walk, Throwable failure) {
        walk.add(call(failure, "getMessage", Throwable::getMessage));
        walk.add(call(failure, "getCause", Throwable::getCause));
    }

    private static void buffer(Walk walk, Buffer buffer) {
        if (buffer.hasArray()) {
            // A slice keeps its whole array alive.
            walk.add(buffer.array());
        } else {
            walk.metHiddenMemory |= !buffer.isDirect();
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
        BigInteger digits = call(number, "unscaledValue", BigDecimal::unscaledValue);
        if (digits.bitLength() >= Long.SIZE) {
            walk.addBytes(BIG_INTEGER + magnitude(digits));
        }
    }

    private static long magnitude(BigInteger number) {
        return bytes(call(number, "bitLength", BigInteger::bitLength) / Byte.SIZE + 1L);
    }

    private static void uri(Walk walk, URI uri) {
        Arrays.asList(
                        uri.toString(),
                        uri.getScheme(),
                        uri.getRawAuthority(),
                        uri.getHost(),
                        uri.getRawPath(),
                        uri.getRawQuery(),
                        uri.getRawFragment())
                .forEach(walk::add);
    }

    private static void image(Walk walk, Object image) {
        DataBuffer pixels = call((BufferedImage) image, "getRaster", BufferedImage::getRaster)
                .getDataBuffer();
        long elements = (long) pixels.getSize() * pixels.getNumBanks();
        walk.addBytes(HeapLayout.array(elements, DataBuffer.getDataTypeSize(pixels.getDataType()) / Byte.SIZE));
    }

    private static void response(Walk walk, Object object) {
        HttpResponse<?> response = (HttpResponse<?>) object;
        walk.add(response.body());
        walk.add(response.headers().map());
    }

    private static void characters(Walk walk, CharSequence text, int capacity) {
        walk.addBytes(HeapLayout.array(capacity, walk.bytesPerChar(text)));
    }

    private static long bytes(long length) {
        return HeapLayout.array(length, Byte.BYTES);
    }
}
