package io.khlong.internal.wire.aws;

import io.khlong.internal.wire.shape.StructureShape;

/** An operation in an API model. */
public record Operation<I, O>(String name, StructureShape<I> input, StructureShape<O> output) {}
