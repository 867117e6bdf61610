package io.merapi.node;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a {@code Cluster} and its {@link Worker}. The tests share one real node with
 * eight H200s, and each finds the cards idle and on offer. They are skipped for users other than
 * root.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ExtendWith(SharedWorker.class)
@interface OnRealNode {}
