import cython

from gridvac_fw.agent cimport num

cdef num ABSENT, IDLE, LAST_MOVE, STOP, SUCK, VISITED, FREE, ROBOT, OBSTACLE


@cython.final
cdef class GridRobot:
    cdef public num number, cell, battery, actions, energy, moves, bumps
    cdef public num sucks, useful_sucks, cleaned
    cdef public bint blocked, pressed, stopped


@cython.final
cdef class World:
    cdef public object layout, regrowth, on_new_step
    cdef public num[4] offsets
    cdef public num[6] costs
    cdef public bytearray solid, dirt, trail
    cdef public num stride, dock, reachable, capacity, dirt_cap, step_limit, steps, acted_at
    cdef public num dirt_initial, dirt_left, dirty_cells, dirt_squares
    cdef public num dirty_cell_steps, dirt_square_steps
    cdef public bint dock_powered, drive_pickup, until_clean
    cdef public list robots, regrew, faults
    cdef public GridRobot robot
    cdef public str ended
    cdef list _active
    cdef num _turn
    cdef bint _step_begun
    cpdef num cell_at(self, place)
    cpdef apply(self, num action)
    cdef void _act(self, GridRobot robot, num action) noexcept
    cdef void _move(self, GridRobot robot, num move) noexcept
    cdef void _remove_unit(self, GridRobot robot) noexcept
    @cython.locals(before=num)
    cdef void _change_dirt(self, num cell, num change) noexcept
    @cython.locals(cell=num)
    cdef _end_step(self)
    cdef void _check_end(self) noexcept
