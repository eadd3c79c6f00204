/**
 * Turns values and keys into bytes, copies values, and seals bytes under a secret. Not for applications.
 *
 * <p>Values go through Kryo, an optional dependency. {@code SerializerChoice} decides how each class is written, and
 * refuses a class that would come back different. No serializer in use touches {@code Unsafe} or the JDK's private
 * fields, so no JVM flag is needed.
 */
@NullMarked
package dev.lru.codec;

import org.jspecify.annotations.NullMarked;
