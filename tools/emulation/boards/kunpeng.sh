# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034
# What the Kunpeng boards share: virt under UEFI, three NUMA nodes, and broken units.
arch=arm64 family=hisi port=0x0b000000 append=console=ttyAMA0

# Above the RAM, and above the SPIs of virt's own devices
next_address=$((0xa0000000)) next_spi=256 next_uid=1000

in_tree() {
	[[ ,$TREE, == *,$1,* ]]
}

# kunpeng MIDR MPIDR MPIDR MPIDR STEP: each MPIDR is that of a pair of CPUs, STEP apart.
# The Neoverse N1 has the 48 address bits that the second socket needs.
kunpeng() {
	local first mpidrs=''

	for first in "${@:2:3}"; do
		mpidrs+=:$((first)):$((first + $5))
	done
	machine=(-M "virt,gic-version=3,mpidrs=${mpidrs#:}" -cpu "neoverse-n1,midr=$1"
		-smp "6,sockets=3,cores=2" -m 1G -bios /usr/share/qemu-efi-aarch64/QEMU_EFI.fd
		-object "memory-backend-ram,id=ram0,size=512M" -numa "node,memdev=ram0,cpus=0-3"
		-object "memory-backend-ram,id=ram1,size=256M" -numa "node,memdev=ram1,cpus=4-5"
		-object "memory-backend-ram,id=ram2,size=256M" -numa "node,memdev=ram2"
		-numa "dist,src=0,dst=1,val=20" -numa "dist,src=0,dst=2,val=30"
		-numa "dist,src=1,dst=2,val=15")
}

# unit NAME MODEL PROPERTIES: of two values for a property, the later one holds.
unit() {
	local irqs=1

	[[ ! $3 =~ irqs=([0-9]+) ]] || irqs=${BASH_REMATCH[1]}
	machine+=(-device "hisi-pmu,id=$1,model=$2,address=$next_address,spi=$next_spi,uid=$next_uid,$3")
	next_address=$((next_address + 0x80000)) next_spi=$((next_spi + irqs)) next_uid=$((next_uid + 1))
}

# finish_tree OWN_VARIANTS FIRST_L3C: add the broken units that TREE names.
finish_tree() {
	local variant
	local -A broken=(
		[duplicate]=$2
		[no-scl]='l3c-v1 ccl=0,dead=on'
		[no-ccl]='l3c-v1 scl=30,dead=on'
		[no-sub]='ddrc-v2 scl=30,ch=0'
		[negative-id]='l3c-v1 scl=0x8000001e,ccl=0,dead=on'
		[text-id]='l3c-v1 scl=thirty,ccl=0,dead=on'
		[no-irq]='l3c-v1 scl=30,ccl=1,irqs=0'
		[no-window]='l3c-v1 scl=30,ccl=2,windows=0'
		[short-window]='l3c-v1 scl=30,ccl=3,size=0x1000'
		[few-irqs]='l3c-v3 scl=30,ccl=4,sub=0'
		[many-irqs]='l3c-v3 scl=30,ccl=5,sub=0,windows=5,irqs=5'
		[few-windows]='l3c-v3 scl=30,ccl=6,sub=0,windows=2,irqs=3'
	)

	for variant in ${TREE//,/ }; do
		if [[ -v broken[$variant] ]]; then
			unit "$variant" "${broken[$variant]% *}" "${broken[$variant]#* }"
		elif [[ " $1 " != *" $variant "* ]]; then
			die "$BOARD has no TREE '$variant': use ${1:+$1 }${!broken[*]}"
		fi
	done
}
