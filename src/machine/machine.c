#include "machine/machine.h"

#include <errno.h>
#include <hwloc.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "machine/clock.h"

static unsigned count_objects(hwloc_topology_t topology, hwloc_obj_type_t type)
{
    int count = hwloc_get_nbobjs_by_type(topology, type);
    return MAX(count, 1);
}

static const char *find_cpu_name(hwloc_topology_t topology)
{
    hwloc_obj_t package = hwloc_get_obj_by_type(topology, HWLOC_OBJ_PACKAGE, 0);
    const char *name = package ? hwloc_obj_get_info_by_name(package, "CPUModel") : NULL;
    if (!name)
        name = hwloc_obj_get_info_by_name(hwloc_get_root_obj(topology), "Architecture");
    return name ? name : "unknown";
}

static bool load_topology(hwloc_topology_t topology)
{
    /* Reading every cache, and visiting every CPU for cpuid, is slow on a large machine. */
    hwloc_topology_set_all_types_filter(topology, HWLOC_TYPE_FILTER_KEEP_NONE);
    hwloc_topology_set_type_filter(topology, HWLOC_OBJ_PACKAGE, HWLOC_TYPE_FILTER_KEEP_ALL);
    hwloc_topology_set_components(topology, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
    hwloc_topology_set_flags(topology, HWLOC_TOPOLOGY_FLAG_INCLUDE_DISALLOWED);
    return hwloc_topology_load(topology) == 0;
}

bool machine_discover(struct machine *machine, struct error *error)
{
    hwloc_topology_t topology;
    if (hwloc_topology_init(&topology) != 0)
        return FAIL_MEMORY(error);
    if (!load_topology(topology)) {
        error_format(error, "hwloc cannot read this machine's topology: %s", strerror(errno));
        hwloc_topology_destroy(topology);
        return false;
    }
    snprintf(machine->cpu_name, sizeof machine->cpu_name, "%s", find_cpu_name(topology));
    machine->cpus = count_objects(topology, HWLOC_OBJ_PU);
    machine->sockets = count_objects(topology, HWLOC_OBJ_PACKAGE);
    machine->numa_nodes = count_objects(topology, HWLOC_OBJ_NUMANODE);
    hwloc_topology_destroy(topology);

    clock_measure(&machine->nominal_clock_hz, &machine->core_clock_hz);
    return true;
}
