/** The Actuator endpoint, over HTTP and JMX. */
@NullMarked
package dev.lru.actuate;

import org.jspecify.annotations.NullMarked;
