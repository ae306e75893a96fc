"""Keeps two threads in methods, generators, coroutines, callbacks and code that is replaced."""
import asyncio
import threading


class Base:
    @classmethod
    def счёт(cls, depth):
        return cls.счёт(depth - 1) if depth else sum(i * i for i in range(3000))

    def sort(self):
        return sorted(range(4), key=lambda depth: self.счёт(depth))


async def leaf():
    Base().sort()
    await asyncio.sleep(0)


async def serve():
    while True:
        await leaf()


def replace():
    while True:
        names = {"Base": Base}
        exec("def made():\n  for i in range(3):\n    Base.счёт(40)", names)
        names["made"]()


threading.Thread(target=replace, name="ж worker").start()
print("ready", flush=True)
asyncio.run(serve())
