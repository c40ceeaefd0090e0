# search: sk.bfs(instance()); optimal cost: 15
import dataclasses
from dataclasses import dataclass
import searchkit as sk

SIZE = 7


@dataclass(frozen=True)
class Car:
    name: str
    row: int
    col: int
    length: int
    horizontal: bool

    @property
    def cells(self):
        if self.horizontal:
            return [(self.row, self.col + i) for i in range(self.length)]
        return [(self.row + i, self.col) for i in range(self.length)]

    def moved(self, by):
        if self.horizontal:
            return dataclasses.replace(self, col=self.col + by)
        return dataclasses.replace(self, row=self.row + by)


@dataclass(frozen=True)
class Board:
    cars: tuple[Car, ...]

    @property
    def red(self):
        return next(car for car in self.cars if car.name == "A")

    def occupied(self):
        return {cell: car.name for car in self.cars for cell in car.cells}

    def with_car(self, new):
        return dataclasses.replace(self, cars=tuple(new if car.name == new.name else car for car in self.cars))

    @classmethod
    def parse(cls, text):
        cars = []
        for name in sorted(set(text) - {"."}):
            first = text.index(name)
            cars.append(Car(name, *divmod(first, SIZE), text.count(name), text[first + 1] == name))
        return cls(tuple(cars))


class RushHour(sk.Problem):
    def __init__(self, text):
        self.start = Board.parse(text)

    def is_goal(self, board):
        return board.red.cells[-1][1] == SIZE - 1

    def successors(self, board):
        taken = board.occupied()
        for car in board.cars:
            for direction in (-1, 1):
                for distance in range(1, SIZE):
                    slid = car.moved(direction * distance)
                    if not all(0 <= r < SIZE and 0 <= c < SIZE and taken.get((r, c), car.name) == car.name
                               for r, c in slid.cells):
                        break
                    yield f"{car.name}{direction * distance:+d}", board.with_car(slid)


def instance():
    return RushHour("GBB.L.N" "GHI.LMN" "GHIAAM." "CCCK.M." "..JKDDO" "EEJFF.O" "PPPQQQO")
