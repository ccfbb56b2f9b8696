"""A server on every address of $PORT that costs little, so that the way to it is what is measured."""

import asyncio
import os

PIECE = bytes(1 << 20)
PIECES = 500


async def serve(reader, writer):
    try:
        while True:
            if b" /large " in await reader.readuntil(b"\r\n\r\n"):
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n" % (PIECES * len(PIECE)))
                for _ in range(PIECES):
                    writer.write(PIECE)
                    await writer.drain()
            else:
                writer.write(b"HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nok\n")
    except (asyncio.IncompleteReadError, ConnectionError):
        writer.close()


async def main():
    await (await asyncio.start_server(serve, "0.0.0.0", os.environ["PORT"])).serve_forever()


asyncio.run(main())
