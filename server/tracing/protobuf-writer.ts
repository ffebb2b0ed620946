const WIRE = { varint: 0, fixed64: 1, delimited: 2, fixed32: 5 };
/** What any one field needs beside its own content. */
const MARGIN = 32;

const varintLength = (value: number): number => (value < 128 ? 1 : 1 + varintLength(Math.floor(value / 128)));
/** For a digit in either letter case. */
const hexValue = (code: number) => (code & 15) + 9 * (code >> 6);

/** Writes the fields of a protobuf message in one pass. */
export class ProtobufWriter {
  private buffer = Buffer.allocUnsafe(4096);
  private at = 0;

  /** What has been written. */
  get bytes(): Buffer {
    return this.buffer.subarray(0, this.at);
  }

  /** Not for a negative number. */
  whole(field: number, value: number): void {
    this.tag(field, WIRE.varint);
    this.varint(value);
  }

  double(field: number, value: number): void {
    this.tag(field, WIRE.fixed64);
    this.at = this.buffer.writeDoubleLE(value, this.at);
  }

  fixed32(field: number, value: number): void {
    this.tag(field, WIRE.fixed32);
    this.at = this.buffer.writeUInt32LE(value, this.at);
  }

  fixed64(field: number, value: bigint): void {
    this.tag(field, WIRE.fixed64);
    this.at = this.buffer.writeBigUInt64LE(value, this.at);
  }

  hex(field: number, digits: string): void {
    this.tag(field, WIRE.delimited, digits.length);
    this.varint(digits.length / 2);
    for (let index = 0; index < digits.length; index += 2)
      this.buffer[this.at++] =
        16 * hexValue(digits.charCodeAt(index)) + hexValue(digits.charCodeAt(index + 1));
  }

  text(field: number, value: string): void {
    const start = this.begin(field, 3 * value.length);
    // For a short text in ASCII, this is faster than a call of `write`.
    const { buffer } = this;
    let allBits = 0;
    for (let index = 0; index < value.length; index++)
      allBits |= buffer[start + index] = value.charCodeAt(index);
    this.at += allBits < 128 ? value.length : buffer.write(value, start);
    this.end(start);
  }

  /** Fields that another writer has written. */
  copy(bytes: Uint8Array): void {
    this.makeRoom(bytes.length);
    this.buffer.set(bytes, this.at);
    this.at += bytes.length;
  }

  /** Begins a field that holds a message. What this gives must be passed to `end`. */
  begin(field: number, room = 0): number {
    this.tag(field, WIRE.delimited, room);
    return ++this.at;
  }

  end(start: number): void {
    const length = this.at - start;
    // One byte was left for the length.
    const extra = varintLength(length) - 1;
    if (extra > 0) {
      this.makeRoom(extra);
      this.buffer.copyWithin(start + extra, start, this.at);
    }
    this.at = start - 1;
    this.varint(length);
    this.at += length;
  }

  private tag(field: number, wire: number, room = 0): void {
    this.makeRoom(room);
    this.varint(8 * field + wire);
  }

  private varint(value: number): void {
    let rest = value;
    for (; rest >= 128; rest = Math.floor(rest / 128)) this.buffer[this.at++] = 128 + (rest % 128);
    this.buffer[this.at++] = rest;
  }

  private makeRoom(length: number): void {
    const needed = this.at + length + MARGIN;
    if (needed <= this.buffer.length) return;
    const larger = Buffer.allocUnsafe(2 * needed);
    larger.set(this.bytes);
    this.buffer = larger;
  }
}
